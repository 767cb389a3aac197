//! Which body comes next: its shape from the mix, and its size from the distribution.

use cairnpack_core::Scale;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::random::Random;

use crate::{MixBy, PourOptions};

/// An endless supply is dealt in shuffled batches of this many for each shape, so that the mix is
/// random nearby but right on the whole.
const BATCH: usize = 16;

/// A body that is yet to be placed.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub part: usize,
    /// The factor on the part, which is already of the typical size.
    pub scale: f64,
}

/// What a job's supply is made of.
pub struct Recipe<'a> {
    /// Each shape's share of the number of bodies.
    pub shares: Vec<f64>,
    /// For each shape, the factor that makes it of the typical size: the mean, by volume.
    pub typical: Vec<f64>,
    /// The least and the greatest scale of an item.
    pub scales: [f64; 2],
    /// The means of an item's scale to the powers 0 to 3.
    pub mean_powers: [f64; 4],
    /// The distribution, and its typical value.
    sizes: Option<(&'a Scale, f64)>,
    dimension: usize,
}

impl<'a> Recipe<'a> {
    pub fn new(options: &'a PourOptions, dimension: usize) -> Self {
        let sizes = options.scale.as_ref().map(|scale| {
            let [below, above] = [0, 1].map(|more| scale.mean_power(dimension + more, dimension));
            (scale, above / below)
        });
        let metrics: Vec<Metrics> =
            options.shapes.iter().map(|shape| Metrics::of(&shape.geometry, dimension)).collect();
        let typical = |metrics: &Metrics| match sizes {
            Some((Scale::Sieve { .. }, size)) => {
                let mut sides = metrics.bounds.size().to_array();
                sides.sort_by(f64::total_cmp);
                size / sides[1]
            }
            _ => sizes.map_or(1.0, |sizes| sizes.1),
        };
        let typical: Vec<f64> = metrics.iter().map(typical).collect();
        let number = |shape: usize| {
            let each = match options.mix_by {
                MixBy::Number => return 1.0,
                MixBy::Mass if options.part_mass.len() > 1 => options.part_mass[shape],
                _ => metrics[shape].volume,
            };
            1.0 / (each * libm::pow(typical[shape], dimension as f64))
        };
        let share =
            |shape: usize| options.mix.as_ref().map_or(1.0, |mix| mix[shape]) * number(shape);
        let total: f64 = (0..metrics.len()).map(share).sum();
        Self {
            shares: (0..metrics.len()).map(|shape| share(shape) / total).collect(),
            typical,
            scales: sizes.map_or([1.0; 2], |(scale, typical)| scale.range().map(|x| x / typical)),
            mean_powers: [0, 1, 2, 3].map(|power| {
                sizes.map_or(1.0, |(scale, typical)| {
                    scale.mean_power(power, dimension) / libm::pow(typical, power as f64)
                })
            }),
            sizes,
            dimension,
        }
    }
}

/// The bodies of one run, in their order.
pub struct Supply<'a> {
    recipe: &'a Recipe<'a>,
    random: Random,
    batch: usize,
    /// How many of each shape are left in this batch.
    left: Vec<usize>,
    /// How far each shape is behind its share, in bodies.
    behind: Vec<f64>,
    returned: Vec<Item>,
}

impl<'a> Supply<'a> {
    /// The first `count` bodies, if it is given, are as near to the mix as whole numbers can be.
    pub fn new(recipe: &'a Recipe, count: Option<usize>, seed: u64) -> Self {
        let shapes = recipe.shares.len();
        Self {
            recipe,
            // Not the stream of places, so that a size says nothing about where its body lands.
            random: Random::new(!seed),
            batch: count.unwrap_or(BATCH * shapes),
            left: vec![0; shapes],
            behind: vec![0.0; shapes],
            returned: Vec::new(),
        }
    }

    pub fn next(&mut self) -> Item {
        self.returned.pop().unwrap_or_else(|| {
            let (part, recipe) = (self.next_part(), self.recipe);
            let scale = recipe.sizes.map_or(1.0, |(scale, typical)| {
                scale.draw(recipe.dimension, &mut self.random) / typical
            });
            Item { part, scale }
        })
    }

    /// Makes an item the next one.
    pub fn put_back(&mut self, item: Item) {
        self.returned.push(item);
    }

    /// How many items were put back, and come before any new one.
    pub fn returns(&self) -> usize {
        self.returned.len()
    }

    fn next_part(&mut self) -> usize {
        if self.left.len() == 1 {
            return 0;
        }
        if self.left.iter().all(|&left| left == 0) {
            self.deal();
        }
        let mut rank = self.random.index(self.left.iter().sum());
        let mut part = 0;
        while rank >= self.left[part] {
            rank -= self.left[part];
            part += 1;
        }
        self.left[part] -= 1;
        part
    }

    /// Each place in the batch goes to the shape that is furthest behind.
    fn deal(&mut self) {
        for _ in 0..self.batch {
            let mut furthest = 0;
            for (shape, share) in self.recipe.shares.iter().enumerate() {
                self.behind[shape] += share;
                if self.behind[shape] > self.behind[furthest] {
                    furthest = shape;
                }
            }
            self.behind[furthest] -= 1.0;
            self.left[furthest] += 1;
        }
    }
}
