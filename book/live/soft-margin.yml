title: The fee for slack
lead: >-
  All three kinds of point appear in the figure below, which solves the dual again whenever you move
  a point or change $C$. Each dotted line runs from a violator to the edge where it should be.
alt: >-
  Two overlapping classes, a boundary and its band. Dotted lines join the violating points to their
  edges of the band. Beside them, a bar for each multiplier: those of the violators all reach C.
data: [overlapping, apart, xor]
start: {figure: svm, hard: false, C: 1, bars: alpha}
try:
  - Lower $C$ to 0.01. The band swallows every point, and every multiplier sits at $C$.
  - Start again, and drag the misclassified point 8 deeper among the triangles. Its slack grows, but
    its multiplier stays at $C$.
  - Ask for a hard margin, and there is none. Choose the classes that lie apart, and compare their hard
    margin with the soft one. From $C = 1$ upwards, the two are the same.
