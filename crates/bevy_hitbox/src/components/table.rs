//! The one list of the plugin's components.

/// Passes the list to a macro. From it come the registration of types, the detection of changes and the recorder's
/// copies.
///
/// The `values` and the `markers` are plain settings, which all three treat alike. The `others` are only registered,
/// and have code of their own wherever else they matter.
macro_rules! with_components {
    ($callback:ident) => {
        $callback! {
            values {
                solid: Solid,
                up: Up,
                max_slope: MaxSlope,
                floor_snap: FloorSnap,
                step_up: StepUp,
                corner_nudge: CornerNudge,
                corner_forgiveness: CornerForgiveness,
                weight: PushWeight,
                one_way: OneWay,
                one_way_trigger: OneWayTrigger,
                conveyor: Conveyor,
                hits_left: HitsLeft,
            }
            markers {
                owner: HitboxOwner,
                joins_grids: JoinGrids,
                swept: Swept,
                swept_rotation: SweptRotation,
                bounce: Bounce,
                pushes_sideways: PushSideways,
                drops_through: DropThrough,
                carries: MovingPlatform,
            }
            others {
                hitbox: Hitbox,
                grid: TileGrid,
                disabled: HitboxDisabled,
                layers: CollisionLayers,
                ignores: Ignores,
                keeps_past: KeepsPast,
                teleport: Teleport,
                swept_from: SweptFrom,
                touching: Touching,
                ground: Ground,
                move_hits: MoveHits,
            }
        }
    };
}

pub(crate) use with_components;
