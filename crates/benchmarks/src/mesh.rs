//! Building the terrain's mesh, its memory, and rays against it, beside parry's `TriMesh`. All is on one thread.

use std::{error::Error, hint::black_box};

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_rapier3d::parry::{
    query::{Ray, RayCast},
    shape::TriMesh,
};
use fastrand::Rng;

use crate::{apps::engine::time, terrain};

const RAYS: usize = 100_000;
const REACH: f32 = 200.0;
/// The quickest of this many turns counts.
const TURNS: usize = 7;

pub fn run() -> Result<(), Box<dyn Error>> {
    let (vertices, triangles) = (terrain::vertices(), terrain::triangles());
    let ours = || Hitbox::triangle_mesh(vertices.iter().copied(), triangles.iter().copied());
    let parrys = || TriMesh::new(vertices.clone(), triangles.clone()).expect("it has triangles");
    // Ours are kept meanwhile, or parry's would take the memory that they leave.
    let ((own, kept), (others, _)) = (bytes_of(ours)?, bytes_of(parrys)?);
    drop(kept);
    let bytes = [own, others].map(|all| all / triangles.len());
    println!("{} triangles: {} bytes each, and {} in parry", triangles.len(), bytes[0], bytes[1]);
    compare("build", || _ = black_box(ours()), || _ = black_box(parrys()));

    let (mut app, mesh) = (App::new(), parrys());
    app.add_plugins(CollisionPlugin::default()).world_mut().spawn((ours(), Solid::Static));
    app.update();
    let mut state = SystemState::<HitboxQuery>::new(app.world_mut());
    let (query, filter) = (state.get(app.world())?, HitboxFilter::all());
    for (name, steepness) in [("rays down", 4.0), ("rays along the ground", 0.05)] {
        let rays = rays(steepness);
        let our_hit = |&(from, way): &(Vec3, Vec3)| {
            query.ray(from, way, REACH, &filter).map(|hit| hit.distance)
        };
        let parrys_hit = |&(from, way): &(Vec3, Vec3)| {
            mesh.cast_local_ray_and_get_normal(&Ray::new(from, way), REACH, true)
                .map(|hit| hit.time_of_impact)
        };
        let differs = |ray: &&(Vec3, Vec3)| {
            (our_hit(ray).unwrap_or(REACH) - parrys_hit(ray).unwrap_or(REACH)).abs() > 0.1
        };
        // In `f32`, a ray that grazes a crest can go either way.
        if rays.iter().filter(differs).count() > RAYS / 10_000 {
            return Err(format!("the {name} disagree").into());
        }
        compare(
            &format!("{RAYS} {name}"),
            || _ = black_box(rays.iter().filter_map(our_hit).count()),
            || _ = black_box(rays.iter().filter_map(parrys_hit).count()),
        );
    }
    Ok(())
}

/// From eye height at random places, in random headings.
fn rays(steepness: f32) -> Vec<(Vec3, Vec3)> {
    let mut rng = Rng::with_seed(1);
    let ray = |_| {
        let at = vec2(rng.f32(), rng.f32()) * terrain::SIDE as f32;
        let heading = Vec2::from_angle(rng.f32() * std::f32::consts::TAU);
        (
            vec3(at.x, terrain::height(at) + 1.7, at.y),
            vec3(heading.x, -steepness, heading.y).normalize(),
        )
    };
    (0..RAYS).map(ray).collect()
}

/// The resident memory that each further copy takes, and those copies. The first leaves room for the buffers of a build.
fn bytes_of<T>(make: impl Fn() -> T) -> Result<(usize, Vec<T>), &'static str> {
    const COPIES: usize = 8;
    let resident =
        || memory_stats::memory_stats().map(|it| it.physical_mem).ok_or("no memory figures here");
    let (_first, before) = (make(), resident()?);
    let copies = Vec::from_iter((0..COPIES).map(|_| make()));
    Ok((resident()?.saturating_sub(before) / COPIES, copies))
}

fn compare(name: &str, ours: impl Fn(), parrys: impl Fn()) {
    let turns = (0..TURNS).map(|_| (time(&ours), time(&parrys)));
    let (ours, parrys) = turns.fold((f64::MAX, f64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
    println!("{name}: {ours:.1} ms, and {parrys:.1} ms in parry, {:.1}x ours", parrys / ours);
}
