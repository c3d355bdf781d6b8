//! How much rounding is forgiven.
//!
//! A body's *slack* is how far rounding can have moved its faces, on each axis. It is [`SLACK`] times the size of its
//! coordinates, so it has no unit and no scale to tune. The other figures here are multiples of the slack.

/// The slack, as a share of a coordinate: two to four ulps. Less would lose contacts to rounding, and more would
/// ignore real overlaps.
pub const SLACK: f32 = 2.0 * f32::EPSILON;

/// The share of a length that arithmetic in `f64` can be off by, with room to spare. Less would let a cast miss a face
/// that it starts on.
pub const F64_ROUNDING: f64 = 1e-12;

/// A body this near to a face is flush, and needs no correction. More would leave bodies outside [`TOUCHING`] after the
/// next rounding.
pub const FLUSH: f64 = 0.5;

/// A body this near to a face is in contact with it. Less would make contacts flicker on slopes, where a position is
/// rounded on two axes.
pub const TOUCHING: f64 = 1.5;

/// A body no further than this behind a face is still in front of it. It must exceed [`TOUCHING`], or a body could
/// rest on a corner and be on neither of its faces.
pub const NEAR: f64 = 2.5;

/// A body no deeper than this has only grazed a solid, and is still stopped by it. Less would let a body that rounding
/// has left in a floor fall through.
pub const GRAZED: f64 = 4.0;

/// Two shapes this far apart are not tested for contact. It must be well above [`TOUCHING`], or contacts would be lost.
pub const PLAINLY_APART: f32 = 16.0;

/// A body stops this far short of the point where two solids meet corner to corner. It must be less than [`FLUSH`].
pub const SHORT_OF_PINCH: f64 = 0.25;

/// A search for what a body touches reaches this far beyond it. It must exceed [`TOUCHING`].
pub const CONTACT_MARGIN: f32 = 2.0;

/// A search for what a move meets reaches this far beyond it, and a probe goes this far into a face. It must exceed
/// [`NEAR`].
pub const CAST_MARGIN: f32 = 4.0;

/// A search for the solids that abut at a corner reaches this far. It must exceed [`CAST_MARGIN`], since a hit is
/// itself only known to within that.
pub const SEAM_MARGIN: f32 = 8.0;

/// The obstacles of a move are gathered this far round it. With less than [`SEAM_MARGIN`], questions about the ends of
/// the move would search the level again.
pub const GATHER_MARGIN: f32 = 16.0;

/// Walls that leave a body less of its move than this have stopped it, and it keeps its bits. Less would let it creep.
pub const STOPPED: f64 = 2.0;

/// [`STOPPED`], for a body between two walls and a floor. Less would let it shake in a sharp corner.
pub const CORNERED: f64 = 8.0;

/// In a sharp wedge, clearing one rounding can take a body this far along the faces. Less would leave it in one.
pub const ALONG_WEDGE: f64 = 64.0;

/// Two boxes in a row that are left deeper than this have no room. Less would take a long row's rounding for a jam.
pub const STUCK: f32 = 32.0;

/// In ulps, not slacks: a slanted plane is moved out by this much if the position on it rounds to one behind it. More
/// would leave a body outside [`TOUCHING`].
pub const ROUNDING_ROOM: f64 = 0.75;

/// In radians, not slacks: faces this near to upright, to parallel or to square are taken to be so, where that decides what
/// help a body gets. With less, a level that is tilted a little would play differently. With more, a gentle curve would be
/// taken for a corner.
pub const NEARLY_SQUARE: f64 = 1.0 / 64.0;
