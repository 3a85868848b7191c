// A match over the library's own link: every message is one of its packets, in an unreliable RPC.
#pragma once

#include "match.hpp"

namespace tracerline::unreal {

class LinkMatch final : public Match {
public:
    using Match::Match;

    Server& server() { return server_; }
    Client& client() { return client_; }
    Authority& authority() override { return server_; }
    Viewer& viewer() override { return client_; }

    Status join(uint32_t client, double /*now*/) override { return server_.join(client); }
    Status leave(uint32_t client) override { return server_.leave(client); }
    Status give(uint32_t client, Span<const uint32_t> weapons) override { return server_.give(client, weapons); }

    // The link measures the round trip itself.
    Status describe(uint32_t client, bool alive, double /*round_trip*/, double now) override {
        return alive ? server_.respawned(client, now) : server_.died(client, now);
    }

    Status receive_from_client(uint32_t client, Bytes message) override { return server_.receive(client, message); }

    uint32_t local_id() const override { return local_id_; }

    Status receive_from_server(Bytes message) override {
        Status status = client_.receive(message);
        const Result<TlConnection> connection = client_.connection();
        if (status && connection && connection->id != TL_NO_ACTOR) {
            local_id_ = connection->id;
            observe(connection->server_time);
        }
        return status;
    }

private:
    Status create() override {
        Status status;
        if (settings().has_authority) {
            status = keep(context().create_server(settings().environment, settings().server), server_);
        }
        if (status && settings().has_view) {
            status = keep(context().create_client(settings().client), client_);
        }
        return status;
    }

    Status launch(Bytes shot, const TlTerms& terms) override { return server_.fire(shot, terms); }
    Status fly(double now, Level* level, Rules* rules) override { return server_.step(now, level, rules); }
    Result<uint32_t> predict(Pull pull, const TlFire& fire) override { return pull_trigger(client_, pull, fire); }

    void send_to_clients(double /*now*/, Transport& transport) override {
        for (const TlPacket& packet : server_.send()) {
            transport.to_client(packet.client, Channel::Unreliable, bytes_of(packet));
        }
    }

    void send_to_server(Transport& transport) override {
        for (const TlPacket& packet : client_.send()) {
            transport.to_server(Channel::Unreliable, bytes_of(packet));
        }
    }

    Server server_;
    Client client_;
    uint32_t local_id_ = TL_NO_ACTOR;
};

} // namespace tracerline::unreal
