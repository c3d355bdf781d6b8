//! The motion of an entity below a chain of parents, when it or any of them turns in a step.

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

/// An arc is halved this often before a straight blend takes over, which is then off by under 1e-6 radians.
const HALVINGS: usize = 6;

/// The most radians of a turn for each unit of distance between its two quaternions: π / √2, at a half turn.
const RADIANS_PER_CHORD: f64 = 2.2215;

/// An entity's translation and rotation in the space of its parent.
pub type Pose = (Vec3, Quat);

/// One entity of a chain. It goes straight and turns the short way round, each at an even rate.
struct Joint {
    translations: [DVec3; 2],
    rotations: [DQuat; 2],
    scale: DVec3,
}

/// The way of an entity through a step.
pub struct Swing {
    /// From the entity up to its root.
    joints: SmallVec<[Joint; 2]>,
    is_2d: bool,
    /// From the world to the entity's space at the end of the step.
    from_end: DAffine3,
}

/// Bounds on how any point of a shape moves, with a step as the unit of time.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    /// No point is faster.
    pub speed: f64,
    /// No point accelerates more.
    pub acceleration: f64,
}

impl Joint {
    fn at(&self, time: f64) -> DAffine3 {
        let translation = self.translations[0].lerp(self.translations[1], time);
        DAffine3::from_scale_rotation_translation(
            self.scale,
            slerp(self.rotations, time),
            translation,
        )
    }
}

impl Swing {
    /// Each joint is its poses at both ends of the step, and its scale. There is none if the chain leaves the
    /// entity no size.
    pub fn new(joints: impl Iterator<Item = ([Pose; 2], Vec3)>, is_2d: bool) -> Option<Self> {
        let joints = joints.map(|(poses, scale)| Joint {
            translations: poses.map(|(it, _)| if is_2d { it.with_z(0.0) } else { it }.into()),
            rotations: arc(poses.map(|(_, rotation)| rotation)),
            scale: if is_2d { scale.with_z(1.0) } else { scale }.into(),
        });
        let mut swing = Self { joints: joints.collect(), is_2d, from_end: DAffine3::IDENTITY };
        swing.from_end = swing.to_world(1.0).inverse();
        (swing.from_end * swing.to_world(0.0)).is_finite().then_some(swing)
    }

    /// In 2D it leaves z out where a [`Frame`](crate::frame::Frame) does.
    fn to_world(&self, time: f64) -> DAffine3 {
        let flat = |DAffine3 { matrix3: DMat3 { x_axis, y_axis, .. }, translation }: DAffine3| {
            let [x, y, translation] = [x_axis, y_axis, translation].map(|it| it.with_z(0.0));
            DAffine3::from_cols(x, y, DVec3::Z, translation)
        };
        let own = self.joints[0].at(time);
        let parents = self.joints[1..].iter().fold(DAffine3::IDENTITY, |all, it| it.at(time) * all);
        if self.is_2d { flat(parents) * flat(own) } else { parents * own }
    }

    /// The map from where a point of the entity is at the end of the step to where it is at a time.
    pub fn at(&self, time: f64) -> DAffine3 {
        self.to_world(time) * self.from_end
    }

    /// Those of the hull of some points, which are given where they end.
    pub fn rates(&self, points: impl Iterator<Item = DVec3>) -> Rates {
        let from_origin = points.map(|point| self.from_end.transform_point3(point));
        let lengths = from_origin.map(|it| if self.is_2d { it.xy().length() } else { it.length() });
        let (mut radius, mut speed, mut acceleration) = (lengths.fold(0.0, f64::max), 0.0, 0.0);
        for Joint { translations: [start, end], rotations, scale } in &self.joints {
            let angle = radians(*rotations);
            let scale = if self.is_2d { scale.with_z(0.0) } else { *scale }.abs().max_element();
            acceleration = scale * (acceleration + 2.0 * angle * speed + angle * angle * radius);
            speed = scale * (speed + angle * radius) + start.distance(*end);
            radius = scale * radius + start.length().max(end.length());
        }
        Rates { speed, acceleration }
    }
}

/// Where a joint starts its swing in a step in which it may have turned round. That is no motion, so its pose `before` is
/// mirrored wherever that brings it nearer to its pose `now`. `flips` is -1 on each axis on which its scale has changed sign.
///
/// In 2D, a half turn out of the plane is a flip too. There is none if it has not turned round.
pub fn turned_round(before: Pose, now: Pose, mut flips: Vec3, is_2d: bool) -> Option<Pose> {
    let faces_front = |it: Quat| it.z * it.z + it.w * it.w >= it.x * it.x + it.y * it.y;
    let (translation, rotation) = before;
    let mut rotations = SmallVec::<[Quat; 6]>::from_iter([rotation]);
    if flips != Vec3::ONE {
        let axis = flips * flips.element_product() * rotation.xyz();
        rotations.push(Quat::from_vec4(axis.extend(rotation.w)));
    }
    if is_2d && faces_front(rotation) != faces_front(now.1) {
        let half_turns = [DVec3::Y, DVec3::X].map(|axis| DQuat::from_vec4(axis.extend(0.0)));
        let own = rotation.as_dquat();
        rotations
            .extend(half_turns.into_iter().flat_map(|it| [own * it, it * own]).map(DQuat::as_quat));
        flips.x = -1.0;
    }
    let nearness = |it: &Quat| it.as_dquat().dot(now.1.as_dquat()).abs();
    let nearest =
        rotations.into_iter().reduce(|a, b| if nearness(&b) > nearness(&a) { b } else { a })?;
    let is_nearer = (translation * flips - now.0).abs().cmplt((translation - now.0).abs());
    (flips != Vec3::ONE)
        .then(|| (Vec3::select(is_nearer, translation * flips, translation), nearest))
}

/// The ends of the short way from one rotation to another.
pub fn arc(ends: [Quat; 2]) -> [DQuat; 2] {
    let [from, to] = ends.map(|end| end.as_dquat().normalize());
    [if from.dot(to) < 0.0 { -from } else { from }, to]
}

/// At least the angle of an arc.
pub fn radians([from, to]: [DQuat; 2]) -> f64 {
    RADIANS_PER_CHORD * (to - from).length()
}

/// The rotation part of the way along an arc. It takes only square roots,
/// which are the same on every platform.
pub fn slerp([mut from, mut to]: [DQuat; 2], mut time: f64) -> DQuat {
    if from == to {
        return to;
    }
    for _ in 0..HALVINGS {
        let middle = (from + to).normalize();
        if time < 0.5 {
            (to, time) = (middle, 2.0 * time);
        } else {
            (from, time) = (middle, 2.0 * time - 1.0);
        }
    }
    (from * (1.0 - time) + to * time).normalize()
}
