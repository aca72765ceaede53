#pragma language glsl3
// Flat shading with a shadow from the sun. Each matrix is a body's get_matrix().
uniform mat4 model, camera, sun;
uniform vec2 lens; // zero while the shadows are drawn, as the sun sees them
varying vec3 world, in_sun;
varying float light;

#ifdef VERTEX
attribute vec3 VertexNormal;
const float NEAR = 1.0, FAR = 150.0, SUN_REACH = 34.0;

vec3 seen_from(mat4 eye) { return (world - eye[3].xyz) * mat3(eye); }

vec4 position(mat4 unused, vec4 vertex) {
  world = (model * vertex).xyz;
  vec3 normal = normalize(VertexNormal * inverse(mat3(model)));
  light = dot(normal, sun[2].xyz);
  in_sun = seen_from(sun) * vec3(1.0, 1.0, -1.0) / SUN_REACH;
  if (lens.x == 0.0) return vec4(in_sun, 1.0);
  in_sun += normal * mat3(sun) * vec3(1.0, 1.0, -1.0) * 0.08 / SUN_REACH; // a face does not shade itself
  vec3 seen = seen_from(camera);
  return vec4(seen.xy * lens, (seen.z * (FAR + NEAR) + 2.0 * FAR * NEAR) / (NEAR - FAR), -seen.z);
}
#endif

#ifdef PIXEL
uniform DepthImage shadows;
uniform vec3 sky;

vec4 effect(vec4 color, Image unused, vec2 uv, vec2 pixel) {
  float lit = sqrt(max(light, 0.0)) * Texel(shadows, in_sun * 0.5 + 0.5);
  vec3 shaded = color.rgb * mix(vec3(0.62, 0.66, 0.8) + 0.12 * light, vec3(1.06, 1.03, 0.97), lit);
  float haze = max(smoothstep(0.0, 16.0, -world.y), smoothstep(28.0, 70.0, distance(world, camera[3].xyz)));
  return vec4(mix(shaded, sky, haze), 1.0);
}
#endif
