use bevy::{
    ecs::intern::{Internable, Interned, Interner},
    prelude::*,
};

/// Names for the layers of [`CollisionLayers`](crate::CollisionLayers), which [`explain`](crate::explain) and the
/// panel use while this resource exists. Each different set of names is kept until the program ends.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// const WALLS: u32 = 1 << 0;
/// const ENEMIES: u32 = 1 << 2;
///
/// let names = LayerNames::new([(WALLS, "Walls"), (ENEMIES, "Enemies")]);
/// assert_eq!(names.describe(0b111), "layers Walls, 1, Enemies");
/// App::new().insert_resource(names);
/// ```
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct LayerNames(Option<Interned<Names>>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Names([Option<String>; 32]);

impl LayerNames {
    /// Each name comes with the mask of its layer. A mask that is not one layer, or is named already, is left
    /// out with a warning.
    pub fn new(names: impl IntoIterator<Item = (u32, impl Into<String>)>) -> Self {
        static ALL: Interner<Names> = Interner::new();
        let mut table = Names::default();
        for (mask, name) in names {
            let name = name.into();
            match table.0.get_mut(mask.trailing_zeros() as usize).filter(|_| mask.is_power_of_two())
            {
                Some(Some(first)) => {
                    warn!("The layer name {name:?} is left out: its layer is called {first:?}.")
                }
                Some(unnamed) => *unnamed = Some(name),
                None => warn!(
                    "The layer name {name:?} is left out: {mask:#b} is not one layer. Layer n is `1 << n`."
                ),
            }
        }
        Self(Some(ALL.intern(&table)))
    }

    /// The name of the layer with this mask.
    pub fn get(&self, mask: u32) -> Option<&str> {
        let names = self.0.as_ref().filter(|_| mask.is_power_of_two())?;
        names.0.0[mask.trailing_zeros() as usize].as_deref()
    }

    /// A mask in words. A layer with no name is `n` for the bit `1 << n`.
    pub fn describe(&self, mask: u32) -> String {
        let list = |mask: u32| {
            let name = |bit: u32| self.get(1 << bit).map_or_else(|| bit.to_string(), str::to_owned);
            Vec::from_iter((0..32).filter(|bit| mask >> bit & 1 != 0).map(name)).join(", ")
        };
        match mask.count_ones() {
            0 => "no layer".into(),
            1 => format!("layer {}", list(mask)),
            2..=16 => format!("layers {}", list(mask)),
            32 => "all layers".into(),
            _ => format!("all layers but {}", list(!mask)),
        }
    }
}

impl Internable for Names {
    fn leak(&self) -> &'static Self {
        Box::leak(Box::new(self.clone()))
    }

    fn ref_eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    fn ref_hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
