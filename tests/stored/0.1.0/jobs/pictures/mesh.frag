#version 330 core
uniform sampler2D bricks;
uniform vec3 light;

in vec3 view_position;
in vec3 view_normal;
in vec2 surface_uv;

out vec4 colour;

void main() {
    vec3 normal = normalize(view_normal);
    vec3 to_light = normalize(light - view_position);
    vec3 halfway = normalize(to_light - normalize(view_position));
    float diffuse = max(dot(normal, to_light), 0.0);
    float shine = pow(max(dot(normal, halfway), 0.0), 40.0);
    colour = vec4(texture(bricks, surface_uv).rgb * (0.06 + diffuse) + 0.35 * shine, 1);
}
