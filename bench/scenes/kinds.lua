-- The kinds of shape in a scene file.
return { SPHERE = 0, BOX = 1, MESH = 2 }
