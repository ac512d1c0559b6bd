#version 450
// An array of structs, updated in place: balls in a box.
layout(local_size_x = 128) in;
struct Ball { int place[3], speed[3]; };
layout(binding = 0) buffer Balls { Ball balls[]; };
void main() {
    Ball ball = balls[gl_GlobalInvocationID.x];
    for (int axis = 0; axis < 3; axis++) {
        int speed = ball.speed[axis] >> 20, place = (ball.place[axis] >> 12) + speed;
        ball.place[axis] = clamp(place, -400000, 400000);
        ball.speed[axis] = ball.place[axis] == place ? speed : -speed;
    }
    balls[gl_GlobalInvocationID.x] = ball;
}
