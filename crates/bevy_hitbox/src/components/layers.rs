use bevy::prelude::*;
use hitbox_tree::Layers;
use serde::{Deserialize, Serialize};

/// Which hitboxes meet, and which solids block, as masks of 32 layers. A hitbox without it is on
/// all layers, meets all and is blocked by all.
///
/// ```
/// # use bevy_hitbox::prelude::*;
/// const WALLS: u32 = 1 << 0;
/// const PLAYER: u32 = 1 << 1;
/// const ENEMIES: u32 = 1 << 2;
///
/// // The player hears of walls and enemies, but only walls stop it.
/// let player = CollisionLayers::new(PLAYER, WALLS | ENEMIES).with_blocked_by(WALLS);
/// let enemy = CollisionLayers::new(ENEMIES, WALLS | PLAYER);
/// assert!(player.meets(enemy) && !enemy.meets(enemy));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub struct CollisionLayers {
    /// The layers that this hitbox is on.
    pub memberships: u32,
    /// The layers that it meets. Both sides must agree.
    pub filters: u32,
    /// For a dynamic solid, or a hitbox with [`Bounce`](crate::Bounce) or [`HitsLeft`](crate::HitsLeft), the layers
    /// that block it. Other solids that it meets only report.
    pub blocked_by: u32,
}

impl CollisionLayers {
    /// On all layers, and meets all. It is the default.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);

    /// On no layer, and meets nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// On the layers `memberships`, and meets the layers `filters`. `u32::MAX` is all layers.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        Self { memberships, filters, blocked_by: u32::MAX }
    }

    /// Lets a dynamic solid or a shot pass through the solids that are on none of these layers.
    #[must_use]
    pub const fn with_blocked_by(self, blocked_by: u32) -> Self {
        Self { blocked_by, ..self }
    }

    /// Whether each is on a layer that the other meets.
    pub const fn meets(self, other: Self) -> bool {
        self.for_tree().meets(other.for_tree())
    }

    pub(crate) const fn for_tree(self) -> Layers {
        Layers::new(self.memberships, self.filters)
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::ALL
    }
}

/// Declares an enum of up to 32 layers. `|` joins them into a mask, and `names()` gives their [`LayerNames`](crate::LayerNames).
///
/// ```
/// # use bevy_hitbox::prelude::*;
/// collision_layers! {
///     pub enum Layer { Walls, Player, Enemies }
/// }
///
/// let player = CollisionLayers::new(Layer::Player.mask(), Layer::Walls | Layer::Enemies);
/// assert_eq!((player.memberships, player.filters), (0b010, 0b101));
/// assert_eq!(Layer::Walls | Layer::Player | Layer::Enemies, 0b111);
/// assert_eq!(Layer::names().get(0b100), Some("Enemies"));
/// ```
#[macro_export]
macro_rules! collision_layers {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$layer_meta:meta])* $layer:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name {
            $($(#[$layer_meta])* $layer,)+
        }

        const _: () = assert!([$($name::$layer),+].len() <= 32, "there are only 32 layers");

        #[allow(dead_code)]
        impl $name {
            /// The mask of this layer alone.
            $visibility const fn mask(self) -> u32 {
                1 << self as u32
            }

            /// The names of all, for the panel. Insert it as a resource.
            $visibility fn names() -> $crate::LayerNames {
                $crate::LayerNames::new([$((Self::$layer.mask(), stringify!($layer))),+])
            }
        }

        impl ::core::ops::BitOr for $name {
            type Output = u32;

            fn bitor(self, other: Self) -> u32 {
                self.mask() | other.mask()
            }
        }

        impl ::core::ops::BitOr<$name> for u32 {
            type Output = u32;

            fn bitor(self, layer: $name) -> u32 {
                self | layer.mask()
            }
        }
    };
}
