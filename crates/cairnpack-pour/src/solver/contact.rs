//! A contact as its owner writes it.

use glam::{Vec3A, Vec4};

/// One point at which two bodies may bear on each other. It is four vectors, each with a number:
/// the two levers, with the gap and the friction; the normal; and the impulse, with 1 if it is new.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Contact(pub(super) [[f32; 4]; 4]);

impl Contact {
    /// The levers go from each body's centre, and the normal from the first towards the second.
    #[inline]
    pub fn new([first, second]: [Vec3A; 2], normal: Vec3A, gap: f32, friction: f32) -> Self {
        let quads = [first.extend(gap), second.extend(friction), normal.extend(0.0), Vec4::W];
        Self(quads.map(Into::into))
    }

    #[inline]
    fn vector(&self, quad: usize) -> Vec3A {
        Vec3A::from_vec4(self.0[quad].into())
    }

    /// That of the second body.
    #[inline]
    pub fn lever(&self) -> Vec3A {
        self.vector(1)
    }

    #[inline]
    pub fn normal(&self) -> Vec3A {
        self.vector(2)
    }

    /// That of the last substep, which is the first guess for the next.
    #[inline]
    pub fn impulse(&self) -> Vec3A {
        self.vector(3)
    }

    #[inline]
    pub fn add_impulse(&mut self, impulse: Vec3A) {
        self.0[3] = (self.impulse() + impulse).extend(self.0[3][3]).into();
    }

    /// Its gap, if no step has been taken since it was written.
    pub(super) fn gap_if_new(&self) -> Option<f32> {
        (self.0[3][3] == 1.0).then_some(self.0[0][3])
    }
}
