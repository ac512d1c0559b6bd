// An array of structs, updated in place: balls in a box.
typedef struct { int place[3], speed[3]; } Ball;
kernel void bounce(global Ball *balls) {
    Ball ball = balls[get_global_id(0)];
    for (int axis = 0; axis < 3; axis++) {
        int speed = ball.speed[axis] >> 20, place = (ball.place[axis] >> 12) + speed;
        ball.place[axis] = clamp(place, -400000, 400000);
        ball.speed[axis] = ball.place[axis] == place ? speed : -speed;
    }
    balls[get_global_id(0)] = ball;
}
