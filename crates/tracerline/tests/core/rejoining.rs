//! A client that is kept from one connection to the next.

use tracerline::*;

use crate::rig::*;

fn admit(server: &mut Server, id: ActorId) {
    server.join(id).and_then(|()| server.give(id, &[GUN])).unwrap();
}

#[track_caller]
fn assert_her_shot_counts(rig: &mut Rig) {
    rig.run(40);
    rig.player(ANN).effects.clear();
    rig.fire(|_| {});
    rig.run(30);
    assert_eq!(rig.seen(ANN, is_confirm), 1);
    assert_eq!(rig.server.client_counts(ANN).unwrap().bad_packets + rig.player(ANN).client.bad_packets(), 0);
}

#[test]
fn it_rejoins_after_any_number_of_other_joins() {
    // She was the first of three, so 253 more bring her epoch round.
    for others in [0, 252, 253, 254, 509] {
        let mut rig = Rig::new(RIFLE);
        assert_her_shot_counts(&mut rig);
        rig.server.leave(ANN).unwrap();
        for _ in 0..others {
            rig.server.join(ActorId(9)).and_then(|()| rig.server.leave(ActorId(9))).unwrap();
        }
        admit(&mut rig.server, ANN);
        assert_her_shot_counts(&mut rig);
    }
}

#[test]
fn it_meets_a_restarted_server_whatever_its_clock_and_epoch() {
    for (clock, order) in [0.0, 500.0].into_iter().flat_map(|clock| [(clock, [ANN, BOB]), (clock, [BOB, ANN])]) {
        let mut rig = Rig::new(RIFLE);
        assert_her_shot_counts(&mut rig);
        (rig.server, rig.now) = (Server::new(gun(RIFLE), ServerSettings::default()).unwrap(), clock);
        order.into_iter().for_each(|id| admit(&mut rig.server, id));
        let view_time = rig.view_time();
        rig.players.iter_mut().for_each(|player| player.client.jump_to(view_time).unwrap());
        assert_her_shot_counts(&mut rig);
    }
}

#[test]
fn stragglers_of_an_earlier_connection_do_not_end_the_current_one() {
    let mut rig = Rig::new(RIFLE);
    let earlier = Vec::from_iter(rig.packets.iter().filter(|(id, up, _)| *id == ANN && !up).cloned());
    rig.server.leave(ANN).unwrap();
    admit(&mut rig.server, ANN);
    rig.run(20);
    for (.., packet) in earlier.iter().cycle().take(5 * earlier.len()) {
        rig.player(ANN).client.receive(packet).unwrap();
    }
    assert_her_shot_counts(&mut rig);
}
