// checks: double-promotion
__global__ void literals(float *x, double *y) {
    x[0] = x[1] * 0.1; // expect: double-promotion
    x[2] = 1.0 / (1.0 + x[3]); // expect: double-promotion
    x[4] += 0.3 * x[5]; // expect: double-promotion
    x[6] = x[7] * 0.1f;
    x[8] = 0.1;
    x[9] = x[10] * (2.0f / 3);
    x[11] = x[12] * 0.5; // nvcc does this one in float, since the result is the same.
    x[13] = y[0] * 0.1;
    y[1] = x[14] * 0.1;
    x[15] = (float)(x[16] * 0.1); // expect: double-promotion
}
