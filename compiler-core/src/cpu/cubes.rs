//! The faces of a cube, in Vulkan's order and orientation.
//!
//! Invariant: a position on a face runs from 0 to 1, and one beyond that lies on a neighbour.

/// For each face, the axis and sign of its normal, and of its two coordinates.
const FACES: [[(usize, f64); 3]; 6] = [
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, -1.0), (2, 1.0), (1, -1.0)],
    [(1, 1.0), (0, 1.0), (2, 1.0)],
    [(1, -1.0), (0, 1.0), (2, -1.0)],
    [(2, 1.0), (0, 1.0), (1, -1.0)],
    [(2, -1.0), (0, -1.0), (1, -1.0)],
];

fn seen_from(face: usize, direction: [f64; 3]) -> [f64; 3] {
    FACES[face].map(|(axis, sign)| sign * direction[axis])
}

/// The face that a direction points at, and where. Ties go to z, and then to y.
pub(super) fn project(direction: [f64; 3]) -> (usize, [f64; 2]) {
    let major = |face: &usize| seen_from(*face, direction)[0];
    let face = (0..6).max_by(|a, b| major(a).total_cmp(&major(b))).unwrap_or(0);
    let [major, s, t] = seen_from(face, direction);
    (face, [s, t].map(|it| 0.5 * it / major + 0.5))
}

/// How the position on the face changes when the direction changes by `step`.
pub(super) fn slope(direction: [f64; 3], step: [f64; 3]) -> [f64; 3] {
    let face = project(direction).0;
    let (at, by) = (seen_from(face, direction), seen_from(face, step));
    let along = |axis: usize| 0.5 * (by[axis] * at[0] - at[axis] * by[0]) / (at[0] * at[0]);
    [along(1), along(2), 0.0]
}

/// The face and the texel that stand for one which may be just outside its face.
pub(super) fn across_edge(face: usize, texel: [i64; 2], size: u32) -> (usize, [i64; 2]) {
    let (size, mut direction) = (f64::from(size), [0.0; 3]);
    let [s, t] = texel.map(|it| (2.0 * it as f64 + 1.0) / size - 1.0);
    for ((axis, sign), value) in FACES[face].into_iter().zip([1.0, s, t]) {
        direction[axis] = sign * value;
    }
    let (face, position) = project(direction);
    (face, position.map(|it| (it * size).min(size - 1.0) as i64))
}
