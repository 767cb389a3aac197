//! Minimises a function that has a slope, by limited-memory BFGS (Nocedal 1980).

const MEMORY: usize = 7;
/// No variable changes by more than this in a step, so that parts don't jump through each other.
const MAX_STEP: f64 = 0.25;
const MAX_HALVINGS: usize = 12;
/// Progress is judged over this many steps.
const WINDOW: usize = 8;

/// Four sums at once, which a compiler may not arrange by itself.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

fn add_scaled(to: &mut [f64], factor: f64, other: &[f64]) {
    to.iter_mut().zip(other).for_each(|(to, other)| *to += factor * other);
}

/// A past step, what it did to the slope, and the product of the two.
struct Lesson {
    step: Vec<f64>,
    change: Vec<f64>,
    product: f64,
}

/// Lowers `function`, which gives a value and writes the slope. Every few steps `go_on` gets the
/// value and how much those steps gained.
pub fn minimise(
    at: &mut Vec<f64>,
    max_steps: usize,
    mut function: impl FnMut(&[f64], &mut [f64]) -> f64,
    mut go_on: impl FnMut(f64, f64) -> bool,
) {
    let [mut slope, mut next, mut next_slope, mut way] = [(); 4].map(|()| vec![0.0; at.len()]);
    let mut value = function(at, &mut slope);
    let (mut lessons, mut scale, mut marked) = (Vec::<Lesson>::new(), 0.15, value);
    for step in 1..=max_steps {
        way.iter_mut().zip(&slope).for_each(|(way, slope)| *way = -slope);
        let mut weights = [0.0; MEMORY];
        for (lesson, weight) in lessons.iter().zip(&mut weights).rev() {
            *weight = dot(&lesson.step, &way) / lesson.product;
            add_scaled(&mut way, -*weight, &lesson.change);
        }
        way.iter_mut().for_each(|way| *way *= scale);
        for (lesson, weight) in lessons.iter().zip(weights) {
            let back = dot(&lesson.change, &way) / lesson.product;
            add_scaled(&mut way, weight - back, &lesson.step);
        }
        let rate = dot(&slope, &way);
        if rate >= 0.0 || !value.is_finite() {
            return;
        }
        let mut stride =
            (MAX_STEP / way.iter().fold(0.0, |most, way| way.abs().max(most))).min(1.0);
        let lower = (0..MAX_HALVINGS).find_map(|_| {
            next.copy_from_slice(at);
            add_scaled(&mut next, stride, &way);
            let found = function(&next, &mut next_slope);
            if found <= value + 1e-4 * stride * rate {
                return Some(found);
            }
            // To the bottom of the parabola through what is known.
            let best = -rate * stride / (2.0 * (found - value - rate * stride));
            stride *= best.clamp(0.1, 0.5);
            None
        });
        match lower {
            None if lessons.is_empty() => return,
            None => {
                lessons.clear();
                scale = 0.15;
            }
            Some(found) => {
                let mut lesson = match lessons.len() {
                    MEMORY => lessons.remove(0),
                    _ => Lesson { step: way.clone(), change: way.clone(), product: 0.0 },
                };
                lesson.step.iter_mut().zip(&way).for_each(|(step, way)| *step = stride * way);
                lesson.change.copy_from_slice(&next_slope);
                add_scaled(&mut lesson.change, -1.0, &slope);
                lesson.product = dot(&lesson.step, &lesson.change);
                let bend = dot(&lesson.change, &lesson.change);
                if lesson.product > 1e-8 * (bend * dot(&lesson.step, &lesson.step)).sqrt() {
                    scale = lesson.product / bend;
                    lessons.push(lesson);
                } else {
                    // Nothing resists, so go further next time.
                    scale = (4.0 * scale).min(1e12);
                }
                std::mem::swap(at, &mut next);
                std::mem::swap(&mut slope, &mut next_slope);
                value = found;
            }
        }
        if step % WINDOW == 0 && !go_on(value, std::mem::replace(&mut marked, value) - value) {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_follows_the_valley_of_rosenbrock() {
        let mut at = vec![-1.2, 1.0];
        let valley = |at: &[f64], slope: &mut [f64]| {
            let (along, across) = (1.0 - at[0], at[1] - at[0] * at[0]);
            slope.copy_from_slice(&[-2.0 * along - 400.0 * at[0] * across, 200.0 * across]);
            along * along + 100.0 * across * across
        };
        super::minimise(&mut at, 150, valley, |_, _| true);
        assert!(at.iter().all(|x| (x - 1.0).abs() < 1e-8), "{at:?}");
    }
}
