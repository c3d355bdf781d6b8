/// Which objects pair with which, as two masks of 32 layers.
///
/// Each node knows the layers below it, so objects that ignore each other cost no pair tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers {
    /// The layers that the object is on.
    pub memberships: u32,
    /// The layers that it pairs with.
    pub filters: u32,
}

impl Layers {
    /// On every layer, and pairs with every layer.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);

    /// On no layer, and pairs with none.
    pub const NONE: Self = Self::new(0, 0);

    /// An object on the layers `memberships` that pairs with the layers `filters`.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        Self { memberships, filters }
    }

    /// Whether each is on a layer that the other pairs with.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        (self.memberships & other.filters != 0) & (other.memberships & self.filters != 0)
    }

    #[inline]
    pub(crate) const fn union(self, other: Self) -> Self {
        Self::new(self.memberships | other.memberships, self.filters | other.filters)
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::ALL
    }
}
