//! A scene made ready, and the objects of any region of it.

use std::ops::ControlFlow;

use cairnpack_core::{Error, Result};
use glam::DVec2;

use crate::cluster::{Builder, Mix, Recipe};
use crate::field::{Field, Site};
use crate::ground::Ground;
use crate::hashed_random::Dice;
use crate::object::{Object, Region};
use crate::occupied::Occupied;
use crate::validate::MAX_LAYERS;
use crate::{Arrangement, Scene};

const MAX_OBJECTS: f64 = 1e8;
/// A large region is worked through in squares of about so many objects.
const TILE_OBJECTS: f64 = 40_000.0;
/// Objects are kept apart by this share of their coordinates, which is more than rounding moves them.
const ROUNDING: f64 = 2.0 * f64::EPSILON;
/// The world ends where that is this share of the smallest radius.
const MOST_PAD: f64 = 0.005;
/// Ids stay below this, so that any JSON reader keeps them whole.
const IDS: u64 = 1 << 53;

/// A field with what is needed to name its objects.
#[derive(Clone, Debug)]
struct Stratum {
    field: Field,
    /// 0, or the number of its layer.
    number: u64,
    /// The most objects in a cluster, and the cells after which ids repeat.
    members: u64,
    period: i64,
    /// Objects on a unit of area, at most on average.
    density: f64,
    largest: f64,
}

impl Stratum {
    /// With so many clusters on a patch, which the scene calls `key`.
    fn new(
        scene: &Scene,
        recipe: Recipe,
        number: usize,
        mean: f64,
        (key, given): (&str, f64),
    ) -> Result<Self> {
        let (area, is_lone) =
            (scene.patch * scene.patch, recipe.arrangement == Arrangement::Halton);
        let members: u64 = recipe.mixes().map(|mix| mix.counts[1] as u64).sum();
        let density = mean / area * recipe.mixes().map(Mix::mean_count).sum::<f64>();
        let largest = recipe.mixes().map(Mix::largest).fold(0.0, f64::max);
        let seed = Dice::new(scene.seed).with(number as u64).bits();
        let field =
            Field::new(recipe, seed, if is_lone { 0.0 } else { scene.walkway }, mean / area)
                .map_err(|most| {
                    let most = most * area * given / mean;
                    let step = libm::pow(10.0, libm::log10(most).floor() - 1.0);
                    let most = ((most / step).floor() * step) as f32;
                    let others = if is_lone {
                        "smaller radii; kinds of very different sizes need layers of their own"
                    } else {
                        "smaller clusters or a narrower walkway"
                    };
                    let cause =
                        format!("`{key}` = {given} can't be reached; a patch has room for {most}");
                    Error::new(cause, format!("ask for no more than that, or for {others}"))
                })?;
        let period =
            (IDS / (MAX_LAYERS as u64 + 1) / members / field.slots() as u64).isqrt() as i64;
        Ok(Self { field, number: number as u64, members, period, density, largest })
    }

    /// The id of a cluster, and a function for those of its members.
    fn ids(&self, site: &Site) -> (u64, impl Fn(usize) -> u64) {
        let [x, y] = site.cell.map(|along| along.rem_euclid(self.period) as u64);
        let cluster = (y * self.period as u64 + x) * self.field.slots() as u64 + site.number as u64;
        (cluster, move |member| {
            (cluster * self.members + member as u64) * (MAX_LAYERS as u64 + 1) + self.number
        })
    }
}

/// A scene that is ready to be asked for its objects. It never changes, so threads may share it.
#[derive(Clone, Debug)]
pub struct World {
    scene: Scene,
    ground: Ground,
    strata: Vec<Stratum>,
    /// For each kind, in radians.
    headings: Vec<[f64; 2]>,
    /// No coordinate may be larger.
    edge: f64,
}

impl World {
    /// Prepares a scene, which takes some milliseconds.
    ///
    /// # Errors
    /// If the scene makes no sense, a map has no raster, or its clusters don't fit on a patch. The error
    /// then says how many do.
    pub fn new(scene: &Scene) -> Result<Self> {
        scene.validate()?;
        let (mut strata, mut fillers, mut first) = (Vec::new(), Vec::new(), scene.kinds.len());
        let (is_plain, clusters) =
            (scene.arrangement == Arrangement::Halton, ("clusters", scene.clusters));
        for (layer, number) in scene.layers.iter().zip(1..) {
            let (mix, lone) = (
                Mix::new(&layer.kinds, first, layer.objects.unwrap_or_default()),
                Recipe::lone(&layer.kinds, first),
            );
            let stratum = match layer.spread {
                Some(spread) => Some(Stratum::new(scene, lone, number, spread, ("spread", spread))),
                None if is_plain && mix.counts[1] > 0 => Some(Stratum::new(
                    scene,
                    lone,
                    number,
                    scene.clusters * mix.mean_count(),
                    clusters,
                )),
                None => {
                    fillers.push(mix);
                    None
                }
            };
            strata
                .extend(stratum.transpose().map_err(|error| error.at(format!("layer {number}")))?);
            first += layer.kinds.len();
        }
        let main = Mix::new(&scene.kinds, 0, scene.objects);
        let (mean, recipe) = match is_plain {
            true => (scene.clusters * main.mean_count(), Recipe::lone(&scene.kinds, 0)),
            false => (
                scene.clusters,
                Recipe::new(main, fillers, scene.arrangement, scene.looseness, scene.elongation),
            ),
        };
        strata.insert(0, Stratum::new(scene, recipe, 0, mean, clusters)?);
        let smallest = scene.all_kinds().map(|kind| kind.radius[0]).fold(f64::MAX, f64::min);
        let headings = scene
            .all_kinds()
            .map(|kind| kind.heading.map(|degrees| degrees * (std::f64::consts::PI / 180.0)))
            .collect();
        Ok(Self {
            scene: scene.clone(),
            ground: Ground::new(scene)?,
            strata,
            headings,
            edge: MOST_PAD * smallest / ROUNDING,
        })
    }

    /// What it was made from.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The patch in a column and a row. Patch 0, 0 starts at the origin.
    pub fn patch(&self, column: i64, row: i64) -> Region {
        let [x, y] = [column as f64, row as f64];
        let [x0, y0, x1, y1] = [x, y, x + 1.0, y + 1.0].map(|along| along * self.scene.patch);
        Region::new(x0, y0, x1, y1)
    }

    /// The elevation of the ground at a point, and its normal.
    pub fn ground(&self, point: [f64; 2]) -> (f64, [f64; 3]) {
        let (elevation, normal) = self.ground.at(point.into());
        (elevation, normal.into())
    }

    /// About how many objects a region has if all of its ground is open.
    ///
    /// # Errors
    /// If it is empty, too far out for its objects to be told apart, or has over 100 million of them.
    pub fn estimate(&self, region: Region) -> Result<f64> {
        let Region { low: [x0, y0], high: [x1, y1] } = region;
        let place = |error: Error| error.at("the region");
        if let Some(far) =
            [x0, y0, x1, y1].into_iter().find(|at| at.abs() > self.edge || at.is_nan())
        {
            let remedy = format!(
                "keep within {:.0e} of the origin, where numbers are fine enough for this scene",
                self.edge / 2.0
            );
            return Err(place(Error::new(format!("it reaches to {far:e}"), remedy)));
        } else if x0 >= x1 || y0 >= y1 {
            let cause = format!("there is nothing from {x0}, {y0} up to {x1}, {y1}");
            return Err(place(Error::new(
                cause,
                "give the low corner and then the high one: X0,Y0,X1,Y1",
            )));
        }
        // A sliver takes as long as a band that is a cluster wide.
        let count = |least: &dyn Fn(&Stratum) -> f64| {
            self.strata
                .iter()
                .map(|own| {
                    region.size().max(DVec2::splat(least(own))).element_product() * own.density
                })
                .sum::<f64>()
        };
        match count(&|own| own.field.side) {
            work if work > MAX_OBJECTS => {
                let cause = format!(
                    "it spans the ground of about {:.0} million objects, and the limit is 100 million",
                    work / 1e6
                );
                Err(place(Error::beyond_limit(
                    cause,
                    "ask for it in smaller regions; they fit together exactly",
                )))
            }
            _ => Ok(count(&|_| 0.0)),
        }
    }

    /// The objects whose centres lie in a region.
    ///
    /// # Errors
    /// As for [`estimate`](Self::estimate).
    pub fn objects(&self, region: Region) -> Result<Vec<Object>> {
        let (mut all, mut is_whole) = (Vec::new(), true);
        self.stream(region, |some, _| {
            is_whole = all.try_reserve(some.len()).is_ok();
            if !is_whole {
                return ControlFlow::Break(());
            }
            all.extend_from_slice(some);
            ControlFlow::Continue(())
        })?;
        let full =
            || Error::new("there is no memory for so many objects", "ask for smaller regions");
        is_whole.then_some(all).ok_or_else(full)
    }

    /// The same objects in the same order, some thousands at a time, with the share that is done, until
    /// `take` says to stop.
    ///
    /// # Errors
    /// As for [`estimate`](Self::estimate).
    pub fn stream(
        &self,
        region: Region,
        mut take: impl FnMut(&[Object], f64) -> ControlFlow<()>,
    ) -> Result<()> {
        let _ = self.tiles(region)?.try_for_each(|(objects, done)| take(&objects, done));
        Ok(())
    }

    /// What [`stream`](Self::stream) hands over, for a caller that pulls.
    #[doc(hidden)]
    pub fn tiles(&self, region: Region) -> Result<impl Iterator<Item = (Vec<Object>, f64)>> {
        let expected = self.estimate(region)?;
        let side = (TILE_OBJECTS / self.strata.iter().map(|own| own.density).sum::<f64>()).sqrt();
        let counts =
            (region.size() / side).ceil().max(DVec2::ONE).to_array().map(|count| count as usize);
        let border = move |axis: usize, i: usize| match i == counts[axis] {
            true => region.high[axis],
            false => (region.low[axis] + side * i as f64).min(region.high[axis]),
        };
        Ok((0..counts[0] * counts[1]).map(move |tile| {
            let mut objects = Vec::with_capacity((1.5 * expected.min(TILE_OBJECTS)) as usize);
            let (x, y) = (tile % counts[0], tile / counts[0]);
            self.fill(
                &Region::new(border(0, x), border(1, y), border(0, x + 1), border(1, y + 1)),
                &mut objects,
            );
            (objects, (tile + 1) as f64 / (counts[0] * counts[1]) as f64)
        }))
    }

    /// Replaces the objects by those of a region.
    fn fill(&self, region: &Region, objects: &mut Vec<Object>) {
        objects.clear();
        // Whatever a later object may meet has to be known, and whatever that may meet.
        let (mut builder, mut pads) = (Builder::default(), vec![0.0; self.strata.len()]);
        for (i, own) in self.strata.iter().enumerate().rev() {
            let later = self.strata.iter().zip(&pads).skip(i + 1);
            pads[i] = later
                .map(|(other, pad)| pad + 1.01 * (own.largest + other.largest))
                .fold(0.0, f64::max);
        }
        for (i, stratum) in self.strata.iter().enumerate() {
            let own = region.padded(pads[i]);
            let occupied = (i > 0).then(|| Occupied::new(objects, &own, stratum.largest));
            stratum.field.sites(&own, |site| {
                self.plant(stratum, &site, &own, &mut builder, |object| {
                    if occupied.as_ref().is_none_or(|occupied| !occupied.overlaps(objects, &object))
                    {
                        objects.push(object);
                    }
                });
            });
        }
        if self.strata.len() > 1 {
            objects.retain(|object| region.contains(object.position));
        }
    }

    /// Passes on those objects of a cluster that lie in a region and that the terrain allows.
    fn plant(
        &self,
        stratum: &Stratum,
        site: &Site,
        region: &Region,
        builder: &mut Builder,
        mut take: impl FnMut(Object),
    ) {
        let (recipe, looks) = (&stratum.field.recipe, site.dice.with(0));
        if looks.with(u64::MAX).unit() >= self.ground.density(site.centre) {
            return;
        }
        let pad = ROUNDING * (site.centre.abs().max_element() + stratum.field.side);
        builder.build(recipe, site.dice, site.reach - 2.0 * pad, pad);
        let ((cluster, id_of), is_by_clearing) =
            (stratum.ids(site), self.ground.is_clearing(site.centre, site.reach));
        let (cluster, mut looks) =
            ((recipe.arrangement != Arrangement::Halton).then_some(cluster), looks);
        for (member, circle) in builder.members.iter().zip(&builder.circles) {
            let (at, [least, most]) = (site.centre + circle.at, self.headings[member.kind]);
            let heading = least + (most - least) * looks.unit();
            if !region.contains(at.into())
                || (is_by_clearing && self.ground.is_clearing(at, member.radius))
            {
                continue;
            }
            let (elevation, normal) = self.ground.at(at);
            if self.ground.suits(member.kind, elevation, normal) {
                let (id, kind, radius) = (id_of(member.number), member.kind, member.radius);
                take(Object {
                    id,
                    cluster,
                    kind,
                    position: at.into(),
                    radius,
                    heading,
                    elevation,
                    normal: normal.into(),
                });
            }
        }
    }
}
