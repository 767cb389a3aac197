//! Whether each body of a 2D layout rests on the earlier ones, by the rule in docs/deposit.md.
//!
//! It shares nothing with the product: it nudges each body and looks whether that sinks it in.

use cairnpack::Layout;

use crate::figure::{Figure, ORIGIN, Point, nearest_on};

/// In reaches of the body.
const TOUCHING: f64 = 1e-8;
/// A long nudge shows a glancing touch, and a short one a touch at the very tip of a corner.
const NUDGES: [f64; 3] = [1e-4, 3e-6, 1e-7];
const SUNK: f64 = 1e-11;
/// Slopes and leverage below this prove nothing either way.
const DOUBT: f64 = 1e-6;

#[derive(Debug)]
struct Contact {
    point: Point,
    /// Towards the body.
    normal: Point,
    hinge: Point,
    on_bowl: bool,
}

/// Where the corners of one figure, or a disc, touch the other; with normals towards the first.
fn corners_on(one: &Figure, other: &Figure, near: f64) -> Vec<Contact> {
    let corners: Vec<(Point, f64)> = match *one {
        Figure::Round(centre, radius) if radius > 0.0 => vec![(centre, radius)],
        _ => one.edges().iter().map(|edge| (edge[0], 0.0)).collect(),
    };
    let mut found = Vec::new();
    for (corner, radius) in corners {
        if let Figure::Round(centre, round) = *other {
            let normal = (corner - centre).unit() * round.signum();
            if (corner - centre).dot(normal) - round - radius <= near {
                let hinge = if radius > 0.0 { centre } else { corner };
                found.push(Contact {
                    point: corner - normal * radius,
                    normal,
                    hinge,
                    on_bowl: round < 0.0,
                });
            }
        }
        for edge in other.edges() {
            let point = nearest_on(edge, corner);
            // A disc on a corner is found from the corner's side, which has the right hinge.
            let at_end = radius > 0.0 && edge.iter().any(|&end| (end - point).length() <= near);
            if at_end || (point - corner).length() > radius + near {
                continue;
            }
            let normal = if radius > 0.0 {
                (corner - point).unit()
            } else {
                (edge[0] - edge[1]).left().unit()
            };
            let neighbours = one.edges().iter().filter(|own| own.contains(&corner)).flatten();
            let mut ways =
                neighbours.filter(|&&end| end != corner).map(|&end| (end - corner).unit());
            if ways.all(|way| way.dot(normal) >= -DOUBT) {
                found.push(Contact { point, normal, hinge: corner, on_bowl: false });
            }
        }
    }
    found
}

/// Farkas: forces can balance the weight unless some motion lowers the body and none resists it.
fn can_balance(forces: &[(Point, Point)], centre: Point, reach: f64) -> bool {
    let wrenches: Vec<[f64; 3]> =
        forces.iter().map(|&(at, f)| [f.0, f.1, (at - centre).cross(f) / reach]).collect();
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let all = || wrenches.iter().chain(&axes);
    let mut motions = all().flat_map(|a| {
        all().map(move |b| [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]))
    });
    !motions.any(|motion| {
        let size = motion.iter().map(|x| x * x).sum::<f64>().sqrt();
        let power = |wrench: &[f64; 3]| (0..3).map(|i| wrench[i] * motion[i]).sum::<f64>();
        size > DOUBT
            && motion[1] < -DOUBT * size
            && wrenches.iter().all(|w| power(w) >= -1e-10 * size)
    })
}

fn fault(body: &Figure, fixed: &[&Figure]) -> Option<String> {
    let (centre, reach) = body.circle();
    let near = TOUCHING * reach;
    let (mut contacts, mut touched) = (Vec::new(), Vec::new());
    for &other in fixed {
        let before = contacts.len();
        contacts.extend(corners_on(body, other, near));
        let flipped = |contact: Contact| Contact { normal: contact.normal * -1.0, ..contact };
        contacts.extend(corners_on(other, body, near).into_iter().map(flipped));
        if contacts.len() > before {
            touched.push((other, body.depth(other).max(0.0) + SUNK * reach));
        }
    }
    let is_clear =
        |moved: Figure| touched.iter().all(|(other, limit)| moved.depth(other) <= *limit);
    let can_shift =
        |way: Point| NUDGES.iter().all(|by| is_clear(body.moved(|p| p + way * (by * reach))));
    let can_turn = |hinge: Point| {
        let arm = centre - hinge;
        let angle = -arm.0.signum() * (reach / arm.length()).min(1.0);
        let turned = |by: &f64| body.moved(|p| hinge + (p - hinge).turned(by * angle));
        arm.0.abs() > DOUBT * reach && NUDGES.iter().map(turned).all(is_clear)
    };
    if can_shift(Point(0.0, -1.0)) {
        return Some("can fall".into());
    }
    // Where corners meet, the body slips past unless every face there is under it.
    let bears = |contact: &&Contact| {
        let mut here =
            contacts.iter().filter(|other| (other.point - contact.point).length() <= 2.0 * near);
        here.all(|other| other.normal.1 > DOUBT)
    };
    let is_disc = matches!(body, Figure::Round(..));
    if let Some(pivot) = contacts.iter().filter(bears).find(|c| !is_disc && can_turn(c.hinge)) {
        return Some(format!("can pivot at {pivot:?}"));
    }
    let mut forces = Vec::new();
    for Contact { point, normal, .. } in &contacts {
        let friction = if is_disc || normal.1 <= 0.0 { 0.0 } else { 1.0 };
        forces.extend([-friction, friction].map(|share| (*point, *normal + normal.left() * share)));
    }
    let can_slide = |contact: &Contact| match contact.on_bowl {
        true => can_turn(ORIGIN),
        false => {
            let Point(x, _) = contact.normal;
            x.abs() > DOUBT && can_shift(contact.normal.left() * -x.signum())
        }
    };
    let slips = is_disc || contacts.iter().filter(bears).any(can_slide);
    (slips && !can_balance(&forces, centre, reach)).then(|| format!("can slide on {contacts:?}"))
}

/// What is wrong with the first body that isn't at rest on the walls and the bodies before it.
pub fn first_fault(layout: &Layout) -> Option<String> {
    let walls = Figure::walls(layout);
    let bodies: Vec<Figure> = layout.placements.iter().map(|p| Figure::body(layout, p)).collect();
    let circles: Vec<(Point, f64)> = bodies.iter().map(Figure::circle).collect();
    bodies.iter().zip(&circles).enumerate().find_map(|(i, (body, &(centre, reach)))| {
        let is_near =
            |&j: &usize| (circles[j].0 - centre).length() <= 1.01 * (circles[j].1 + reach);
        let fixed: Vec<&Figure> =
            (0..i).filter(is_near).map(|j| &bodies[j]).chain([&walls]).collect();
        fault(body, &fixed).map(|fault| format!("body {i} at {centre:?} {fault}"))
    })
}
