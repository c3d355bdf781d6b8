use glam::{Vec2, Vec3, vec2};
use hitbox_core::{
    Bounds,
    crowd::{Ground, Island, Member, Partition, Scene},
    mover::{Obstacles, Settings},
    path::Path,
    shape::Outline,
    threads::Threads,
};

use crate::level::{Figure, List, circle, rectangle};

struct Crowd {
    walls: List,
    bodies: Vec<(Figure, f32)>,
    settings: Settings,
}

impl Scene for Crowd {
    fn is_first_round(&self) -> bool {
        true
    }

    fn intended(&self, slot: u32) -> Vec3 {
        self.bodies[slot as usize].0.placed.position
    }

    fn carried(&self, _: u32) -> Vec3 {
        Vec3::ZERO
    }

    fn outline(&self, slot: u32) -> Option<&Outline> {
        self.bodies[slot as usize].0.outline.as_ref()
    }

    fn path(&self, _: u32) -> Path {
        unreachable!("no path bends")
    }

    fn settings(&self, _: u32) -> &Settings {
        &self.settings
    }

    fn ground(&self, _: u32) -> Ground {
        Ground::None
    }

    fn with_obstacles(&self, slot: u32, work: &mut dyn FnMut(&mut Obstacles)) {
        work(&mut self.walls.obstacles(&self.bodies[slot as usize].0));
    }

    fn neighbours(&self, _: u32, _: Bounds) -> Vec<Member> {
        unreachable!("a body that has just been spawned looks for no way out")
    }

    fn threads(&self) -> Threads {
        |_, work| work()
    }
}

/// Where some bodies with these weights end, all of which have just been spawned.
fn separate(walls: Vec<Figure>, bodies: Vec<(Figure, f32)>) -> Vec<Vec2> {
    let mut members = Vec::from_iter(bodies.iter().zip(0..).map(
        |((Figure { placed, outline }, weight), slot)| Member {
            slot,
            part: 0,
            placed: *placed,
            start: placed.position,
            previous: placed.position,
            intended: placed.position,
            end: placed.position,
            region: placed.bounds().grown(Vec3::ONE),
            margin: 1.0,
            weight: *weight,
            top: hitbox_core::Side::Above,
            is_active: true,
            has_jumped: true,
            is_placed: true,
            is_swept: false,
            bends: false,
            is_whole: true,
            has_outline: outline.is_some(),
            pushes_sideways: false,
            walks: false,
            steps_up: false,
            has_stepped_up: false,
            has_left_region: false,
            held_axes: 0,
            is_near_wall: true,
            is_unsolved: true,
        },
    ));
    let pairs = Vec::from_iter((1..members.len() as u32).map(|index| [index - 1, index]));
    let crowd = Crowd { walls: List(walls), bodies, settings: Settings::default() };
    let (mut partition, mut island) = (Partition::default(), Island::default());
    partition.build(&members, &pairs);
    assert_eq!(partition.unsolved(), [0]);
    island.solve(&members, partition.members(0), partition.pairs(0, &pairs), &crowd);
    island.ends.iter().for_each(|end| end.apply(&mut members));
    members.iter().map(|member| member.end.truncate()).collect()
}

#[test]
fn two_share_their_overlap_by_weight() {
    let shapes: [fn(f32) -> Figure; 2] =
        [|x| rectangle(vec2(x, 0.0), Vec2::splat(10.0)), |x| circle(vec2(x, 0.0), 5.0)];
    for shape in shapes {
        let ends = separate(vec![], vec![(shape(0.0), 3.0), (shape(6.0), 1.0)]);
        assert!(
            ends[0].distance(vec2(-1.0, 0.0)) < 1e-5 && ends[1].distance(vec2(9.0, 0.0)) < 1e-5,
            "{ends:?}"
        );
    }
}

#[test]
fn a_row_of_boxes_against_a_wall_settles_at_once() {
    let wall = rectangle(vec2(-15.0, 0.0), vec2(20.0, 100.0));
    let row =
        (0..20).map(|index| (rectangle(vec2(9.0 * index as f32, 0.0), Vec2::splat(10.0)), 1.0));
    let expected = Vec::from_iter((0..20).map(|index| vec2(10.0 * index as f32, 0.0)));
    assert_eq!(separate(vec![wall], row.collect()), expected);
}
