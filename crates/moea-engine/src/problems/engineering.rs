//! Design problems with constraints. Published versions differ in their constants and scales: the
//! first four here are pymoo's, and the last two are those of the CEC 2020 real-world suite.

use std::f64::consts::{PI, SQRT_2};

use sbst_traits::Evaluation;

pub(super) struct Design {
    pub name: &'static str,
    pub objectives: usize,
    pub bounds: &'static [(f64, f64)],
    pub best_known: Option<f64>,
    /// It takes one value for each pair of bounds.
    pub evaluate: fn(&[f64]) -> Evaluation,
}

pub(super) static DESIGNS: [Design; 6] = [
    Design {
        name: "welded-beam",
        objectives: 2,
        bounds: &[(0.125, 5.0), (0.1, 10.0), (0.1, 10.0), (0.125, 5.0)],
        best_known: None,
        evaluate: welded_beam,
    },
    Design {
        name: "truss",
        objectives: 2,
        bounds: &[(0.0, 0.01), (0.0, 0.01), (1.0, 3.0)],
        best_known: None,
        evaluate: truss,
    },
    Design {
        name: "car-side",
        objectives: 3,
        bounds: &[
            (0.5, 1.5),
            (0.45, 1.35),
            (0.5, 1.5),
            (0.5, 1.5),
            (0.875, 2.625),
            (0.4, 1.2),
            (0.4, 1.2),
        ],
        best_known: None,
        evaluate: car_side,
    },
    Design {
        name: "pressure-vessel",
        objectives: 1,
        bounds: &[(1.0, 99.0), (1.0, 99.0), (10.0, 200.0), (10.0, 200.0)],
        best_known: Some(5_885.332_773_6),
        evaluate: pressure_vessel,
    },
    Design {
        name: "spring",
        objectives: 1,
        bounds: &[(0.05, 2.0), (0.25, 1.3), (2.0, 15.0)],
        best_known: Some(0.012_665_232_788),
        evaluate: spring,
    },
    Design {
        name: "speed-reducer",
        objectives: 1,
        bounds: &[
            (2.6, 3.6),
            (0.7, 0.8),
            (17.0, 28.0),
            (7.3, 8.3),
            (7.3, 8.3),
            (2.9, 3.9),
            (5.0, 5.5),
        ],
        best_known: Some(2_994.424_465_7),
        evaluate: speed_reducer,
    },
];

/// The cost and the deflection of a beam that carries a load at its free end.
fn welded_beam(x: &[f64]) -> Evaluation {
    let &[weld, seam, height, width] = x else { return Evaluation::failed() };
    let (load, overhang) = (6_000.0, 14.0);
    let cost = 1.10471 * weld * weld * seam + 0.04811 * height * width * (overhang + seam);
    let radius = seam.hypot(weld + height) / 2.0;
    let throat = SQRT_2 * weld * seam;
    let inertia = throat * (seam * seam / 12.0 + (weld + height).powi(2) / 4.0);
    let (direct, twisting) = (load / throat, load * (overhang + seam / 2.0) * radius / inertia);
    let shear = (direct * direct + twisting * twisting + direct * twisting * seam / radius).sqrt();
    let bending = 6.0 * load * overhang / (width * height * height);
    let buckling_load = 64_746.022 * (1.0 - 0.028_234_6 * height) * height * width.powi(3);
    Evaluation::from([cost, 2.1952 / (width * height.powi(3))]).subject_to([
        shear / 13_600.0 - 1.0,
        bending / 30_000.0 - 1.0,
        (weld - width) / 4.875,
        1.0 - buckling_load / load,
    ])
}

/// The volume and the stress of two bars. A bar without any area fails.
fn truss(x: &[f64]) -> Evaluation {
    let &[long_area, short_area, height] = x else { return Evaluation::failed() };
    let (long, short) = (height.hypot(4.0), height.hypot(1.0));
    let stress = (20.0 * long / long_area).max(80.0 * short / short_area) / height;
    Evaluation::from([long_area * long + short_area * short, stress]).subject_to([stress - 1e5])
}

/// A car's weight, the force on its passenger and the speed of its pillar and door in a side impact,
/// as regressions on seven thicknesses.
fn car_side(x: &[f64]) -> Evaluation {
    let &[a, b, c, d, e, f, g] = x else { return Evaluation::failed() };
    let (pillar_material, floor_material) = (0.345, 0.192);
    let weight =
        1.98 + 4.9 * a + 6.67 * b + 6.98 * c + 4.01 * d + 1.78 * e + 0.00001 * f + 2.73 * g;
    let abdomen = 1.16 - 0.3717 * b * d - 0.009_292_8 * c;
    let chest = [
        0.261 - 0.0159 * a * b - 0.188 * a * pillar_material - 0.019 * b * g
            + (0.0144 * c * e + 0.08045 * f * floor_material),
        0.214 + 0.00817 * e + 0.03099 * b * f - 0.018 * b * (b + g) - 0.00364 * e * f
            + (0.0208 * c - 0.131 * a) * pillar_material
            + (0.121 * c - 0.0704 * a) * floor_material,
        0.74 - 0.61 * b - 0.031_296 * c - 0.166 * g * floor_material + 0.227 * b * b,
    ];
    let ribs = [
        28.98 + 3.818 * c - 4.2 * a * b + 6.63 * f * floor_material - 7.77 * g * pillar_material,
        33.86 + 2.95 * c - 5.057 * a * b
            + (22.0 * floor_material - 11.0 * b - 9.98 * g) * pillar_material,
        46.36 - 9.9 * b - 12.9 * a * pillar_material,
    ];
    let force = 4.72 - 0.5 * d - 0.19 * b * c;
    let pillar = 10.58 - 0.674 * a * b - 1.95 * b * pillar_material;
    let door = 16.45 - 0.489 * c * g - 0.843 * e * f;
    Evaluation::from([weight, force, (pillar + door) / 2.0])
        .subject_to(chest.map(|injury| injury / 0.32 - 1.0))
        .subject_to(ribs.map(|deflection| deflection / 32.0 - 1.0))
        .subject_to([abdomen - 1.0, force / 4.0 - 1.0, pillar / 9.9 - 1.0, door / 15.7 - 1.0])
}

/// The cost of a cylinder with round heads. Its plates are measured in sixteenths of an inch.
fn pressure_vessel(x: &[f64]) -> Evaluation {
    let &[shell, head, radius, length] = x else { return Evaluation::failed() };
    let (shell, head) = (shell / 16.0, head / 16.0);
    let material = 0.6224 * shell * radius * length + 1.7781 * head * radius * radius;
    let welding = shell * shell * (3.1661 * length + 19.84 * radius);
    let volume = PI * radius * radius * (length + 4.0 / 3.0 * radius);
    Evaluation::from(material + welding).subject_to([
        (0.0193 * radius - shell) / 3.0,
        (0.00954 * radius - head) / 3.0,
        1.0 - volume / 1_296_000.0,
        length / 240.0 - 1.0,
    ])
}

/// The weight of a coil spring, with limits on its deflection, stress, surge and diameter.
fn spring(x: &[f64]) -> Evaluation {
    let &[wire, coil, turns] = x else { return Evaluation::failed() };
    let stress = coil * (4.0 * coil - wire) / (12_566.0 * wire.powi(3) * (coil - wire));
    Evaluation::from(wire * wire * coil * (turns + 2.0)).subject_to([
        1.0 - coil.powi(3) * turns / (71_785.0 * wire.powi(4)),
        stress + 1.0 / (5_108.0 * wire * wire) - 1.0,
        1.0 - 140.45 * wire / (coil * coil * turns),
        (wire + coil) / 1.5 - 1.0,
    ])
}

/// The weight of a gearbox with two shafts, each of a length and a diameter.
fn speed_reducer(x: &[f64]) -> Evaluation {
    let &[width, module, teeth, l1, l2, d1, d2] = x else { return Evaluation::failed() };
    let (face, pitch) = (width * module * module, module * teeth);
    #[expect(clippy::approx_constant, reason = "the published optimum is of this rounded value")]
    let quarter_pi = 0.7854;
    let gears = quarter_pi * face * (3.3333 * teeth * teeth + 14.9334 * teeth - 43.0934);
    let shaft = |l: f64, d: f64| d * d * (7.477 * d + quarter_pi * l - 1.508 * width);
    let stress = |l: f64, d: f64, torsion: f64| {
        10.0 * (torsion + (745.0 * l / pitch).powi(2)).sqrt() / d.powi(3)
    };
    Evaluation::from(gears + shaft(l1, d1) + shaft(l2, d2)).subject_to([
        27.0 - face * teeth,
        397.5 - face * teeth * teeth,
        1.93 - pitch * d1.powi(4) / l1.powi(3),
        1.93 - pitch * d2.powi(4) / l2.powi(3),
        stress(l1, d1, 16.91e6) - 1_100.0,
        stress(l2, d2, 157.5e6) - 850.0,
        pitch - 40.0,
        5.0 - width / module,
        width / module - 12.0,
        1.5 * d1 + 1.9 - l1,
        1.1 * d2 + 1.9 - l2,
    ])
}
