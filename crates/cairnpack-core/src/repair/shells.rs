//! The closed surfaces that a mesh is made of, and how they lie to each other.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use cairnpack_geom::mesh::{Mesh, area_vector, ray_crossing, volume_of};
use cairnpack_geom::{Bounds, BoxTree, UnionFind};
use manifold_rust::collider::distance_triangle_triangle_squared;
use manifold_rust::linalg::Vec3;

use super::cracks;

/// A shell is within another if this many points of it are.
const SAMPLES: usize = 32;

pub struct Shell {
    pub triangles: Vec<usize>,
    /// Negative if it faces inwards.
    pub volume: f64,
    bounds: Bounds,
}

pub struct Shells<'a> {
    pub mesh: &'a Mesh,
    /// The largest first.
    pub all: Vec<Shell>,
    /// Whether some edge has more than two faces, as where solids touch.
    share_edges: bool,
    /// Surfaces that come this near each other touch.
    pub reach: f64,
    /// Each triangle's shell.
    owners: Vec<usize>,
    tree: OnceCell<BoxTree>,
}

impl<'a> Shells<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        let (mut linked, mut share_edges) = (UnionFind::new(mesh.triangles.len()), false);
        mesh.visit_edges(|_, sides| {
            share_edges |= sides.len() > 2;
            // Files list one body after another, so faces that follow each other belong together.
            let mut unmatched = 0;
            for two in sides.windows(2) {
                unmatched += two[0].way();
                if unmatched != 0 {
                    linked.link(two[0].triangle(), two[1].triangle());
                }
            }
        });
        let shell = |triangles: Vec<usize>| Shell {
            volume: volume_of(triangles.iter().map(|&i| mesh.face(i))),
            bounds: Bounds::of(triangles.iter().flat_map(|&i| mesh.face(i))),
            triangles,
        };
        let mut all: Vec<Shell> = linked.groups().into_iter().map(shell).collect();
        all.sort_by(|a, b| b.volume.abs().total_cmp(&a.volume.abs()));
        let mut owners = vec![0; mesh.triangles.len()];
        for (k, shell) in all.iter().enumerate().skip(1) {
            shell.triangles.iter().for_each(|&i| owners[i] = k);
        }
        Self { mesh, all, share_edges, reach: cracks::widest(mesh), owners, tree: OnceCell::new() }
    }

    fn tree(&self) -> &BoxTree {
        self.tree.get_or_init(|| BoxTree::new(self.mesh.faces().map(Bounds::of)))
    }

    /// Some of the triangles, as a mesh whose vertices are its own.
    pub fn part(&self, triangles: impl IntoIterator<Item = usize>) -> Mesh {
        let vertices: Vec<_> = triangles.into_iter().flat_map(|i| self.mesh.face(i)).collect();
        let triangles = (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
        Mesh { triangles: triangles.collect(), vertices }.welded()
    }

    /// The larger shells that one lies wholly within, from the outermost.
    pub fn around(&self, k: usize) -> Vec<usize> {
        let Shell { triangles, volume, bounds } = &self.all[k];
        let may_hold = |j: usize| {
            let room = self.all[j].bounds.padded(self.reach);
            j < k && room.union(*bounds) == room
        };
        let mut around: Option<Vec<usize>> = (k == 0).then(Vec::new);
        for &i in triangles.iter().step_by(triangles.len().div_ceil(SAMPLES)) {
            if around.as_ref().is_some_and(Vec::is_empty) {
                break;
            }
            // A little inside the shell, since its surface may lie on another's.
            let face @ [a, b, c] = self.mesh.face(i);
            let outwards = area_vector(face).normalize_or_zero() * volume.signum();
            let point = (a + b + c) / 3.0 - outwards * self.reach / 100.0;
            let mut windings = BTreeMap::<usize, i32>::new();
            self.tree().visit(Bounds { low: point, high: point.with_z(f64::MAX) }, &mut |j| {
                if may_hold(self.owners[j]) {
                    *windings.entry(self.owners[j]).or_default() +=
                        ray_crossing(self.mesh.face(j), point);
                }
            });
            windings.retain(|_, winding| *winding != 0);
            let so_far = around.get_or_insert_with(|| windings.keys().copied().collect());
            so_far.retain(|outer| windings.contains_key(outer));
        }
        around.unwrap_or_default()
    }

    /// Visits the pairs of triangles of two shells whose boxes are within reach.
    pub fn visit_near(&self, mut visit: impl FnMut(usize, usize)) {
        for (k, shell) in self.all.iter().enumerate().skip(1) {
            for &i in &shell.triangles {
                self.tree().visit(Bounds::of(self.mesh.face(i)).padded(self.reach), &mut |j| {
                    if self.owners[j] < k {
                        visit(i, j);
                    }
                });
            }
        }
    }

    /// Links the shells whose surfaces touch or cross.
    pub fn meeting(&self) -> UnionFind {
        let mut linked = UnionFind::new(self.all.len());
        let corners = |i: usize| self.mesh.face(i).map(|p| Vec3::new(p.x, p.y, p.z));
        self.visit_near(|i, j| {
            let (a, b) = (self.owners[i], self.owners[j]);
            if linked.find(a) != linked.find(b)
                && distance_triangle_triangle_squared(corners(i), corners(j)).sqrt() <= self.reach
            {
                linked.link(a, b);
            }
        });
        linked
    }

    /// Whether each shell has solid on one side only: none meets another, and cavities and solids
    /// alternate.
    pub fn are_boundaries(&self) -> bool {
        let is_nested_well = |k: usize| {
            let depth: f64 = self.around(k).iter().map(|&j| self.all[j].volume.signum()).sum();
            depth == if self.all[k].volume < 0.0 { 1.0 } else { 0.0 }
        };
        !self.share_edges
            && self.meeting().groups().len() == self.all.len()
            && (0..self.all.len()).all(is_nested_well)
    }
}
