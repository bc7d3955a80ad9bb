#ifndef POINTS_H
#define POINTS_H

typedef REAL real;
typedef struct { real x; int id; } Point;
typedef struct { int first, count; } Span;
typedef enum { up = 1, down = -1 } Way;
enum Width { width = sizeof(real), unit = 1 };

#endif
