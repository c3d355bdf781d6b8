//! Swings, shots, and the kept past.

use super::{load, load_bytes, registered, reloaded};
use crate::scene::*;

/// A sword that is about to swing, a shot that is about to be fired, and a shooter who has run.
fn duel() -> Scene {
    let (mut s, name) = (registered(), Name::new);
    let shooter = s.spawn((-200, 100), (8, 8), (name("Shooter"), KeepsPast));
    let arm = s.node((0, 0), name("Arm"));
    let blade = Hitbox::rectangle(40.0, 2.0).rotating();
    s.node((30, 0), (name("Sword"), blade, SweptRotation, ChildOf(arm)));
    s.spawn((30, 30), (2, 2), name("Reed"));
    s.spawn((50, 100), (2, 40), (name("Wall"), Solid::Static));
    s.spawn((-30, 100), (2, 2), name("Apple"));
    s.step().go(shooter, (100, 0));
    s.go(shooter, (100, 0));
    let flight = (SweptFrom(Vec3::Y * 100.0), Ignores::new([shooter]), Bounce, HitsLeft(1));
    s.spawn((192, 100), (2, 2), (name("Shot"), flight));
    s
}

fn go_on(mut s: Scene) {
    let mut named = s.world().query::<(Entity, &Name)>();
    let [shooter, arm, sword, reed, wall, apple, shot] =
        ["Shooter", "Arm", "Sword", "Reed", "Wall", "Apple", "Shot"]
            .map(|name| named.iter(s.world()).find(|it| it.1.as_str() == name).unwrap().0);
    s.edit(arm).get_mut::<Transform>().unwrap().rotate_z(1.5);
    assert_eq!(s.step().hits_of(sword), [reed]);
    assert_eq!((s.hits_of(shot), s.at(shot)), (vec![wall, apple], (-28.0, 100.0)));
    let all = HitboxFilter::all();
    let hit = s.ask_past(|past| past.at(2, 0.5)?.ray(vec2(-50.0, 0.0), Vec2::Y, 999.0, &all));
    assert_eq!(hit.map(|hit| (hit.entity, hit.distance)), Some((shooter, 96.0)));
}

#[test]
fn a_fight_goes_on_under_new_ids() {
    go_on(duel());
    let text = include_str!("../../fixtures/version_5.scn.ron");
    let bytes = include_bytes!("../../fixtures/version_5.combat.postcard");
    reloaded(duel(), text, bytes).into_iter().for_each(go_on);
    go_on(load(include_str!("../../fixtures/version_6.combat.scn.ron")));
    go_on(load_bytes(include_bytes!("../../fixtures/version_6.combat.postcard")));
}
