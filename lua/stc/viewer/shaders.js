// One program draws faces, edges and the shadow map. Positions are relative to the camera's target, which keeps
// float32 precise far from the origin.

export const PASS = { faces: 0, edges: 1, hidden: 2, shadow: 3 };

export const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in mat4 model;
layout(location = 6) in mat3x4 style;
uniform mat4 toClip, toShadow;
uniform vec3 eye;
uniform float lift;
out vec3 local, world, smoothNormal, shadowPoint;
flat out vec4 fill, edge, glow;

void main() {
  local = position;
  world = (model * vec4(position, 1)).xyz;
  // Shapes that have normals are never sheared, so their axes can stand in for the inverse transpose.
  mat3 basis = mat3(model);
  smoothNormal = basis * (normal / max(vec3(length(basis[0]), length(basis[1]), length(basis[2])), 1e-12));
  shadowPoint = (toShadow * vec4(world, 1)).xyz * 0.5 + 0.5;
  fill = style[0];
  edge = style[1];
  glow = style[2];
  gl_Position = toClip * vec4(mix(world, eye, lift), 1);
}`;

export const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform highp sampler2DShadow shadowMap;
uniform vec3 eye, sun;
uniform int pass;
uniform bool isGrid, isCut;
uniform float showing;
uniform vec4 sights[2];
in vec3 local, world, smoothNormal, shadowPoint;
flat in vec4 fill, edge, glow;
out vec4 result;

float sunShare(float facing) {
  if (any(greaterThan(abs(shadowPoint - 0.5), vec3(0.5)))) return 1.0;
  float texel = 1.0 / float(textureSize(shadowMap, 0).x);
  float bias = texel * (0.6 + 0.8 * sqrt(1.0 - facing * facing) / max(facing, 0.1));
  float sum = 0.0;
  for (int i = 0; i < 4; i++) {
    sum += textureLod(shadowMap, shadowPoint + vec3((vec2(i & 1, i >> 1) - 0.5) * texel * 1.4, -bias), 0.0);
  }
  return sum / 4.0;
}

// How far this is from a line of sight, in radii of its hole, if it is on a face that parts the eye from the body.
float clearance(vec4 sight, vec3 normal) {
  vec3 line = sight.xyz - eye;
  float along = dot(world - eye, line) / dot(line, line);
  bool parts = dot(normal, eye - world) * dot(normal, sight.xyz - world) < 0.0;
  return parts && along < 1.0 && sight.w * along > 0.0 ? distance(world, eye + line * along) / (sight.w * along) : 2.0;
}

vec4 shade() {
  vec3 toEye = normalize(eye - world);
  vec3 flatNormal = cross(normalize(dFdx(world)), normalize(dFdy(world)));
  float clear = isCut ? min(clearance(sights[0], flatNormal), clearance(sights[1], flatNormal)) : 2.0;
  if (clear < 1.0) discard;
  if (clear < 1.015) return vec4(fill.rgb * 0.25, 1.0);
  vec3 n = normalize(dot(smoothNormal, smoothNormal) > 0.1 ? smoothNormal : flatNormal);
  n = dot(n, toEye) < 0.0 ? -n : n;
  float facing = clamp(dot(n, sun), 0.0, 1.0);
  float share = sunShare(facing);
  if (isGrid) return vec4(fill.rgb * mix(0.1, 1.0, share), mix(0.5, fill.a, share));
  float rim = pow(1.0 - min(dot(n, toEye), 1.0), 2.0);
  vec3 color = fill.rgb * (0.36 + 0.1 * n.y + 0.14 * dot(n, toEye) + 0.45 * facing * share);
  color += 0.12 * share * pow(max(dot(n, normalize(sun + toEye)), 0.0), 40.0);
  color = mix(color, mix(fill.rgb * 1.2, glow.rgb, 0.3 + 0.7 * rim), glow.a * (0.42 + 0.5 * rim));
  return vec4(color, fill.a < 1.0 ? fill.a * (0.7 + 1.6 * rim) : 1.0);
}

void main() {
  vec4 color = pass == ${PASS.faces} ? shade() : pass == ${PASS.edges} ? edge : vec4(fill.rgb, showing);
  if (isGrid) color.a *= 1.0 - smoothstep(0.3, 1.0, length(local));
  result = vec4(min(color.rgb, 1.0) * color.a, color.a);
}`;
