"""The layout of graphics memory, and of the state that native code needs to draw.

Memory has one byte to a dot, holding a bit for each plane. The state is an array of floats and one
of integers, indexed by the names below. Kernels and the inline PSET and POINT work on these alone.
"""

WIDTH = 640
HEIGHT = 400
PLANE_BYTES = 0x8000
BANK_DOTS = PLANE_BYTES * 8
"""A bank is a little larger than the picture, as on the original."""

(
    LAST_X,  # This is the last point, in world coordinates.
    LAST_Y,
    SCALE_X,  # The physical x is floor(world x * SCALE_X + OFFSET_X).
    SCALE_Y,
    OFFSET_X,
    OFFSET_Y,
    WORLD_X,  # This is the viewport's top left corner, in world coordinates.
    WORLD_Y,
    MAPPING_COUNT,
) = range(9)
(
    LEFT,  # The viewport includes its edges.
    TOP,
    RIGHT,
    BOTTOM,
    PAGE,  # The active page starts here in memory.
    COLOURS,  # A palette number must be less than this.
    FOREGROUND,
    BACKGROUND,
    KEEP,  # A dot becomes: old & KEEP | min(colour, LARGEST) * UNIT.
    LARGEST,  # A dot reads back as: old // UNIT & LARGEST.
    UNIT,
    USED,  # This is 0 until something has been drawn.
    PAGE_HEIGHT,
    REGISTER_COUNT,
) = range(14)
