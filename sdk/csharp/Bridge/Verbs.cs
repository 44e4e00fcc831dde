// Code generated from the table in internal/sdk/verbs. DO NOT EDIT.
namespace Dunlin
{
    using System;

    /// <summary>Whether an entity is on the network, as far as this client knows.</summary>
    public enum Status
    {
        /// <summary>Attached.</summary>
        Attached,
        /// <summary>Destroyed.</summary>
        Destroyed,
        /// <summary>Detached.</summary>
        Detached,
        /// <summary>Out of sight.</summary>
        OutOfSight,
    }

    /// <summary>What this client is to an entity. A proxy is none of these.</summary>
    public struct Role
    {
        /// <summary>Its copy is the truth.</summary>
        public bool Owner { get; set; }
        /// <summary>It sets the inputs.</summary>
        public bool Controller { get; set; }
        /// <summary>It sets the inputs, and runs Move ahead of the owner.</summary>
        public bool Predicted { get; set; }
    }

    /// <summary>One tick.</summary>
    public struct Step
    {
        /// <summary>Its tick.</summary>
        public long Tick { get; set; }
        /// <summary>Seconds in a tick.</summary>
        public double Dt { get; set; }
        /// <summary>The entity being moved, or 0 in onTick.</summary>
        public NetId Self { get; set; }
        /// <summary>False while replaying, so that sounds and the like can be skipped.</summary>
        public bool First { get; set; }
        /// <summary>In a move, the controller's input did not come. It is then the last one without its latched fields, or empty after a second.</summary>
        public bool Missing { get; set; }
    }

    /// <summary>Where an event came from.</summary>
    public struct Origin
    {
        /// <summary>Its sender; 0 is the server. For an emit of a pawn that the server owns, its controller.</summary>
        public PlayerId Player { get; set; }
        /// <summary>What it is about, or 0.</summary>
        public NetId Entity { get; set; }
        /// <summary>Its tick.</summary>
        public long Tick { get; set; }
        /// <summary>A controller is hearing its own emit at once, and the owner may not agree.</summary>
        public bool Predicted { get; set; }
    }

    /// <summary>A prediction that was proved wrong: by the owner's result, or by another player's real input.</summary>
    public struct Correction
    {
        /// <summary>Its entity.</summary>
        public NetId Entity { get; set; }
        /// <summary>Its tick.</summary>
        public long Tick { get; set; }
        /// <summary>The first field that differed, as Go names it: Ship.Vel, say.</summary>
        public string Field { get; set; }
        /// <summary>How far the entity's position moved.</summary>
        public double Distance { get; set; }
        /// <summary>Another player's pawn, if this client had guessed its input wrong, which is no fault in the game. Otherwise 0.</summary>
        public NetId Guessed { get; set; }
    }

    /// <summary>How a session is going. Counts are totals since it joined.</summary>
    public struct Stats
    {
        /// <summary>The time, smoothed.</summary>
        public TimeSpan Rtt { get; set; }
        /// <summary>How many time after their news arrives proxies are drawn.</summary>
        public TimeSpan DrawDelay { get; set; }
        /// <summary>The share of recent packets from the server that were lost.</summary>
        public double Loss { get; set; }
        /// <summary>Those for a wrong guess aside.</summary>
        public long Corrections { get; set; }
        /// <summary>Replays for another player's input.</summary>
        public long WrongGuesses { get; set; }
        /// <summary>Entities in sight that have yet to arrive, for a progress bar.</summary>
        public long Pending { get; set; }
        /// <summary>Bytes of payload, without the transport's headers.</summary>
        public long BytesReceived { get; set; }
        /// <summary>Its bytesSent.</summary>
        public long BytesSent { get; set; }
        /// <summary>Packets that were malformed, repeated or too late.</summary>
        public long DroppedPackets { get; set; }
    }
}

namespace Dunlin.Bridge
{
    using System;

    /// <summary>What an answer is. A failure has a code and a message. An ending has a reason, a message and whether something is undelivered.</summary>
    internal enum Outcome
    {
        /// <summary>Done.</summary>
        Done,
        /// <summary>Notice.</summary>
        Notice,
        /// <summary>Failed.</summary>
        Failed,
        /// <summary>Ended.</summary>
        Ended,
    }

    /// <summary>One of the states that a client has of an entity.</summary>
    internal enum StateVersion
    {
        /// <summary>Drawn.</summary>
        Drawn,
        /// <summary>Newest.</summary>
        Newest,
        /// <summary>Confirmed.</summary>
        Confirmed,
    }

    /// <summary>How the connection stands.</summary>
    internal struct Contact
    {
        /// <summary>The server has said which player this is.</summary>
        public bool Joined { get; set; }
        /// <summary>The server has been heard on the present connection.</summary>
        public bool Heard { get; set; }
        /// <summary>The server has been lost, and not heard since.</summary>
        public bool Resuming { get; set; }
    }

    /// <summary>What the core needs of a server's answer to a join.</summary>
    internal struct Ticket
    {
        /// <summary>Its schema.</summary>
        public ArraySegment<byte> Schema { get; set; }
        /// <summary>Its room.</summary>
        public string Room { get; set; }
        /// <summary>The secret with which to resume.</summary>
        public string Session { get; set; }
        /// <summary>Changes when the room moves or is restored.</summary>
        public string Run { get; set; }
        /// <summary>Changes when the player is transferred.</summary>
        public string Stay { get; set; }
        /// <summary>For how long to try to resume.</summary>
        public TimeSpan Grace { get; set; }
        /// <summary>Other servers to resume at.</summary>
        public string[] Urls { get; set; }
    }

    /// <summary>One try at resuming.</summary>
    internal struct Attempt
    {
        /// <summary>Where to ask for a ticket.</summary>
        public string Url { get; set; }
        /// <summary>Its room.</summary>
        public string Room { get; set; }
        /// <summary>Its session.</summary>
        public string Session { get; set; }
        /// <summary>The room that the player has left for, if the server has said so.</summary>
        public string Onward { get; set; }
        /// <summary>The time in which to get the ticket and connect.</summary>
        public TimeSpan Timeout { get; set; }
    }

    /// <summary>The core's verbs. A subclass carries their words to it and back.</summary>
    internal abstract class Verbs
    {
        /// <summary>Changes whenever the table of verbs does.</summary>
        protected const int Revision = 1260224635;

        /// <summary>Each verb holds this lock. So must a caller that is answered with a reader, until it has read that.</summary>
        public object Gate { get; } = new object();

        /// <summary>Starts the arguments of a call.</summary>
        protected abstract WordWriter Args();

        /// <summary>Runs a verb on those arguments, and returns its answer, which is good until the next call.</summary>
        protected abstract WordReader Run(int verb, bool changes);

        /// <summary>Keeps a function that reads notices and runs a callback, and returns a number for it.</summary>
        protected abstract long Listen(Action<WordReader> listener);

        /// <summary>Checks the game's generated code against the core, and returns the protocol's version. It comes first.</summary>
        public long Declare(ArraySegment<byte> declarations)
        {
            lock (Gate)
            {
                var w = Args();
                w.Segment(declarations);
                var r = Run(0, false);
                return r.Word();
            }
        }

        /// <summary>Moves the client to a new connection: its first, or that of an attempt. A stream loses no packet.</summary>
        public void Connect(string url, Ticket ticket, bool stream)
        {
            lock (Gate)
            {
                var w = Args();
                w.Text(url);
                w.Segment(ticket.Schema);
                w.Text(ticket.Room);
                w.Text(ticket.Session);
                w.Text(ticket.Run);
                w.Text(ticket.Stay);
                w.Millis(ticket.Grace);
                w.Texts(ticket.Urls);
                w.Bool(stream);
                Run(1, true);
            }
        }

        /// <summary>Ends a try at the first join, and returns the pause before the next, or 0 to give up. The status is that of an HTTP refusal, or 0.</summary>
        public TimeSpan JoinFailed(TimeSpan elapsed, long status)
        {
            lock (Gate)
            {
                var w = Args();
                w.Millis(elapsed);
                w.Word(status);
                var r = Run(2, false);
                return r.Millis();
            }
        }

        /// <summary>Hears when to try to resume. Answer with connect or attemptFailed.</summary>
        public long OnAttempt(Action<Attempt> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(new Attempt { Url = r.Text(), Room = r.Text(), Session = r.Text(), Onward = r.Text(), Timeout = r.Millis() }));
                var w = Args();
                w.Word(listener);
                Run(3, true);
                return listener;
            }
        }

        /// <summary>Ends an attempt that got no connection. The reason is a server's refusal, or empty if none answered.</summary>
        public void AttemptFailed(string reason, string message, bool undelivered)
        {
            lock (Gate)
            {
                var w = Args();
                w.Text(reason);
                w.Text(message);
                w.Bool(undelivered);
                Run(4, false);
            }
        }

        /// <summary>Hands over a packet from the present connection.</summary>
        public void Receive(ArraySegment<byte> payload)
        {
            lock (Gate)
            {
                var w = Args();
                w.Segment(payload);
                Run(5, false);
            }
        }

        /// <summary>Says that the present connection has ended.</summary>
        public void Dropped()
        {
            lock (Gate)
            {
                Args();
                Run(6, false);
            }
        }

        /// <summary>Runs one frame.</summary>
        public Contact Update()
        {
            lock (Gate)
            {
                Args();
                var r = Run(7, true);
                return new Contact { Joined = r.Bool(), Heard = r.Bool(), Resuming = r.Bool() };
            }
        }

        /// <summary>Runs one frame on empty input, for a program that is not drawing.</summary>
        public Contact Idle()
        {
            lock (Gate)
            {
                Args();
                var r = Run(8, true);
                return new Contact { Joined = r.Bool(), Heard = r.Bool(), Resuming = r.Bool() };
            }
        }

        /// <summary>Reads and sends packets, and runs no frame.</summary>
        public Contact Exchange()
        {
            lock (Gate)
            {
                Args();
                var r = Run(9, true);
                return new Contact { Joined = r.Bool(), Heard = r.Bool(), Resuming = r.Bool() };
            }
        }

        /// <summary>Begins to leave. Go on with exchange, and with attempts to resume, until parted, and then call close.</summary>
        public void Part()
        {
            lock (Gate)
            {
                Args();
                Run(10, true);
            }
        }

        /// <summary>Reports whether the server has answered the goodbye, or it is too late for that.</summary>
        public bool Parted()
        {
            lock (Gate)
            {
                Args();
                var r = Run(11, false);
                return r.Bool();
            }
        }

        /// <summary>Ends the session at once, and fails unless the server has confirmed all that was sent.</summary>
        public void Close()
        {
            lock (Gate)
            {
                Args();
                Run(12, true);
            }
        }

        /// <summary>Is close with no goodbye, for a page that may be reloaded. It returns what follow needs.</summary>
        public long Unload()
        {
            lock (Gate)
            {
                Args();
                var r = Run(13, true);
                return r.Word();
            }
        }

        /// <summary>Takes over from a page that was unloaded. It comes straight after the first connect.</summary>
        public void Follow(long sent)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(sent);
                Run(14, false);
            }
        }

        /// <summary>Adds delay and loss to the real network.</summary>
        public void SetNetwork(TimeSpan rtt, TimeSpan jitter, double loss)
        {
            lock (Gate)
            {
                var w = Args();
                w.Millis(rtt);
                w.Millis(jitter);
                w.Number(loss);
                Run(15, false);
            }
        }

        /// <summary>Sets how long a correction takes to slide in, and the distance past which it snaps.</summary>
        public void SetSmoothing(TimeSpan span, double snap)
        {
            lock (Gate)
            {
                var w = Args();
                w.Millis(span);
                w.Number(snap);
                Run(16, false);
            }
        }

        /// <summary>Returns how the session is going.</summary>
        public Stats Stats()
        {
            lock (Gate)
            {
                Args();
                var r = Run(17, false);
                return new Stats { Rtt = r.Millis(), DrawDelay = r.Millis(), Loss = r.Number(), Corrections = r.Word(), WrongGuesses = r.Word(), Pending = r.Word(), BytesReceived = r.Word(), BytesSent = r.Word(), DroppedPackets = r.Word() };
            }
        }

        /// <summary>Hears of problems that no call could fail with.</summary>
        public long OnWarning(Action<string> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Text()));
                var w = Args();
                w.Word(listener);
                Run(18, true);
                return listener;
            }
        }

        /// <summary>Stops a listener's notices.</summary>
        public void Unsubscribe(long listener)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(listener);
                Run(19, false);
            }
        }

        /// <summary>Lists the entity, if it is here and of the type.</summary>
        public WordReader Get(StateVersion version, int of, NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word((long)version);
                w.Word(of);
                w.Entity(id);
                var r = Run(20, false);
                return r;
            }
        }

        /// <summary>Lists the entities of a type.</summary>
        public WordReader All(StateVersion version, int of)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word((long)version);
                w.Word(of);
                var r = Run(21, false);
                return r;
            }
        }

        /// <summary>Lists those within a radius of a point in the world.</summary>
        public WordReader Near(StateVersion version, int of, Vec3 point, double radius)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word((long)version);
                w.Word(of);
                w.Vec3(point);
                w.Number(radius);
                var r = Run(22, false);
                return r;
            }
        }

        /// <summary>Lists those that this client owns.</summary>
        public WordReader Owned(StateVersion version, int of)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word((long)version);
                w.Word(of);
                var r = Run(23, false);
                return r;
            }
        }

        /// <summary>Returns an entity's parent, or 0.</summary>
        public NetId Parent(StateVersion version, NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word((long)version);
                w.Entity(id);
                var r = Run(24, false);
                return r.Entity();
            }
        }

        /// <summary>Returns an entity's pose, measured from its parent.</summary>
        public EntityPose? LocalPose(StateVersion version, NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word((long)version);
                w.Entity(id);
                var r = Run(25, false);
                return r.AnyPose();
            }
        }

        /// <summary>Returns an entity's pose in the world.</summary>
        public EntityPose? WorldPose(StateVersion version, NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word((long)version);
                w.Entity(id);
                var r = Run(26, false);
                return r.AnyPose();
            }
        }

        /// <summary>Returns the index of an entity's type, or -1 if it is not drawn.</summary>
        public long TypeOf(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(27, false);
                return r.Word();
            }
        }

        /// <summary>Returns what this client is to an entity.</summary>
        public Role Role(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(28, false);
                return new Role { Owner = r.Bool(), Controller = r.Bool(), Predicted = r.Bool() };
            }
        }

        /// <summary>Reports whether this client owns an entity.</summary>
        public bool IsOwner(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(29, false);
                return r.Bool();
            }
        }

        /// <summary>Reports whether this client controls an entity.</summary>
        public bool HasControl(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(30, false);
                return r.Bool();
            }
        }

        /// <summary>Returns the player who owns an entity, if it is here.</summary>
        public PlayerId? Owner(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(31, false);
                return r.AnyPlayer();
            }
        }

        /// <summary>Returns the player who controls an entity, if any does.</summary>
        public PlayerId? Controller(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(32, false);
                return r.AnyPlayer();
            }
        }

        /// <summary>Reports whether an entity is frozen.</summary>
        public bool IsFrozen(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(33, false);
                return r.Bool();
            }
        }

        /// <summary>Reports whether an entity is disabled.</summary>
        public bool IsDisabled(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(34, false);
                return r.Bool();
            }
        }

        /// <summary>Reports whether two entities both have groups, and share none.</summary>
        public bool Apart(NetId a, NetId b)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(a);
                w.Entity(b);
                var r = Run(35, false);
                return r.Bool();
            }
        }

        /// <summary>Returns whether an entity is on the network. During a notice about one that has gone, it says why.</summary>
        public Status Status(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(36, false);
                return (Status)r.Word();
            }
        }

        /// <summary>Returns the tick being simulated.</summary>
        public long Tick()
        {
            lock (Gate)
            {
                Args();
                var r = Run(37, false);
                return r.Word();
            }
        }

        /// <summary>Returns the tick, with its fraction, at which proxies are drawn.</summary>
        public double DrawTime()
        {
            lock (Gate)
            {
                Args();
                var r = Run(38, false);
                return r.Number();
            }
        }

        /// <summary>Returns the tick, with its fraction, at which predicted pawns are drawn.</summary>
        public double PredictTime()
        {
            lock (Gate)
            {
                Args();
                var r = Run(39, false);
                return r.Number();
            }
        }

        /// <summary>Returns the player that this client is.</summary>
        public PlayerId Player()
        {
            lock (Gate)
            {
                Args();
                var r = Run(40, false);
                return r.Player();
            }
        }

        /// <summary>Returns a player's entity, or 0.</summary>
        public NetId PlayerEntity(PlayerId player)
        {
            lock (Gate)
            {
                var w = Args();
                w.Player(player);
                var r = Run(41, false);
                return r.Entity();
            }
        }

        /// <summary>Returns a player's profile of a type, or 0.</summary>
        public NetId ProfileOf(int of, PlayerId player)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Player(player);
                var r = Run(42, false);
                return r.Entity();
            }
        }

        /// <summary>Returns the name of the room's scene, which is empty if it has none.</summary>
        public string Scene()
        {
            lock (Gate)
            {
                Args();
                var r = Run(43, false);
                return r.Text();
            }
        }

        /// <summary>Returns the scene ID that an entity was spawned with, which is empty if it has none.</summary>
        public string SceneID(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(44, false);
                return r.Text();
            }
        }

        /// <summary>Returns the entity with a scene ID, or 0.</summary>
        public NetId SceneEntity(string sceneID)
        {
            lock (Gate)
            {
                var w = Args();
                w.Text(sceneID);
                var r = Run(45, false);
                return r.Entity();
            }
        }

        /// <summary>Sets the input of a pawn that this client controls.</summary>
        public void SetInput<TInput>(int of, NetId id, TInput input, Codec<TInput> inputCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Entity(id);
                inputCodec.Write(w, input);
                Run(46, false);
            }
        }

        /// <summary>Sends an event. If called is set, it is about the entity. The target is that of the wire format.</summary>
        public void Send<TEvent>(int of, bool called, NetId id, long target, PlayerId player, string group, long team, TEvent @event, Codec<TEvent> eventCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Bool(called);
                w.Entity(id);
                w.Word(target);
                w.Player(player);
                w.Text(group);
                w.Word(team);
                eventCodec.Write(w, @event);
                Run(47, true);
            }
        }

        /// <summary>Makes an entity that this client owns.</summary>
        public NetId Spawn<TState>(int of, NetId parent, TState state, Codec<TState> stateCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Entity(parent);
                stateCodec.Write(w, state);
                var r = Run(48, true);
                return r.Entity();
            }
        }

        /// <summary>Returns the state of an entity that this client may edit.</summary>
        public TState Borrow<TState>(int of, NetId id, Codec<TState> stateCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Entity(id);
                var r = Run(49, false);
                return stateCodec.ReadNew(r);
            }
        }

        /// <summary>Sets the state of an entity that this client owns.</summary>
        public void Edit<TState>(int of, NetId id, TState state, Codec<TState> stateCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Entity(id);
                stateCodec.Write(w, state);
                Run(50, true);
            }
        }

        /// <summary>Asks the server to end an entity that this client owns.</summary>
        public void Destroy(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(51, true);
            }
        }

        /// <summary>Marks this tick's change of an entity's pose as a jump.</summary>
        public void Teleport(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(52, true);
            }
        }

        /// <summary>Makes an entity the child of another, or of none.</summary>
        public void SetParent(NetId id, NetId parent)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                w.Entity(parent);
                Run(53, true);
            }
        }

        /// <summary>Stops all work on an entity, once its state has been sent.</summary>
        public void Freeze(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(54, true);
            }
        }

        /// <summary>Undoes freeze.</summary>
        public void Thaw(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(55, true);
            }
        }

        /// <summary>Stops an entity's Move and simulation.</summary>
        public void Disable(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(56, true);
            }
        }

        /// <summary>Undoes disable.</summary>
        public void Enable(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(57, true);
            }
        }

        /// <summary>Asks for a transferable entity.</summary>
        public void RequestOwnership(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(58, true);
            }
        }

        /// <summary>Makes a player an entity's controller.</summary>
        public void AssignControl(NetId id, PlayerId player)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                w.Player(player);
                Run(59, true);
            }
        }

        /// <summary>Takes control of an entity from whoever has it.</summary>
        public void RevokeControl(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(60, true);
            }
        }

        /// <summary>Makes this client the controller of an entity that it owns.</summary>
        public void TakeControl(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(61, true);
            }
        }

        /// <summary>Undoes takeControl.</summary>
        public void ReleaseControl(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                Run(62, true);
            }
        }

        /// <summary>Calls a function that the game declares with wasm.Func.</summary>
        public TResult Invoke<TArgument, TResult>(string name, TArgument argument, Codec<TArgument> argumentCodec, Codec<TResult> resultCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Text(name);
                argumentCodec.Write(w, argument);
                var r = Run(63, true);
                return resultCodec.ReadNew(r);
            }
        }

        /// <summary>Hears events of a type.</summary>
        public long On<TEvent>(int of, Codec<TEvent> eventCodec, Action<TEvent, Origin> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(eventCodec.ReadNew(r), new Origin { Player = r.Player(), Entity = r.Entity(), Tick = r.Word(), Predicted = r.Bool() }));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(64, true);
                return listener;
            }
        }

        /// <summary>Hears of each entity that appears, and at once of those that are there.</summary>
        public long OnSpawn<TState>(int of, Codec<TState> stateCodec, Action<NetId, TState> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity(), stateCodec.ReadNew(r)));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(65, true);
                return listener;
            }
        }

        /// <summary>Hears of each entity that goes, with its last state.</summary>
        public long OnDestroy<TState>(int of, Codec<TState> stateCodec, Action<NetId, TState> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity(), stateCodec.ReadNew(r)));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(66, true);
                return listener;
            }
        }

        /// <summary>Is onDestroy without the state, for dropping what is kept for an entity.</summary>
        public long OnGone(int of, Action<NetId> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity()));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(67, true);
                return listener;
            }
        }

        /// <summary>Hears when drawing reaches a change of an entity.</summary>
        public long OnChange<TState>(int of, Codec<TState> stateCodec, Action<NetId, TState, TState> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity(), stateCodec.ReadNew(r), stateCodec.ReadNew(r)));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(68, true);
                return listener;
            }
        }

        /// <summary>Hears when this client's role towards an entity changes, and at once where it has one.</summary>
        public long OnRole(int of, Action<NetId, Role, Role> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity(), new Role { Owner = r.Bool(), Controller = r.Bool(), Predicted = r.Bool() }, new Role { Owner = r.Bool(), Controller = r.Bool(), Predicted = r.Bool() }));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(69, true);
                return listener;
            }
        }

        /// <summary>Hears when an entity joins the network or leaves it, and at once of those on it.</summary>
        public long OnAttach(int of, Action<NetId, bool> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity(), r.Bool()));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(70, true);
                return listener;
            }
        }

        /// <summary>Hears when an entity is frozen or thawed.</summary>
        public long OnFreeze(int of, Action<NetId, bool> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity(), r.Bool()));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(71, true);
                return listener;
            }
        }

        /// <summary>Hears when the room loads a scene, and at once if it has one. Answer with sceneReady.</summary>
        public long OnScene(Action<long, string> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Word(), r.Text()));
                var w = Args();
                w.Word(listener);
                Run(72, true);
                return listener;
            }
        }

        /// <summary>Says that a scene is loaded.</summary>
        public void SceneReady(long load)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(load);
                Run(73, false);
            }
        }

        /// <summary>Hears of each entity of this scene that is destroyed.</summary>
        public long OnSceneDestroy(Action<string> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Text()));
                var w = Args();
                w.Word(listener);
                Run(74, true);
                return listener;
            }
        }

        /// <summary>Hears of each prediction that proves wrong.</summary>
        public long OnCorrection(Action<Correction> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(new Correction { Entity = r.Entity(), Tick = r.Word(), Field = r.Text(), Distance = r.Number(), Guessed = r.Entity() }));
                var w = Args();
                w.Word(listener);
                Run(75, true);
                return listener;
            }
        }

        /// <summary>Hears when the server refuses or amends what this client did.</summary>
        public long OnRefusal(Action<NetId, string> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Entity(), r.Text()));
                var w = Args();
                w.Word(listener);
                Run(76, true);
                return listener;
            }
        }

        /// <summary>Hears when the player has been moved to a room, before its entities appear.</summary>
        public long OnTransfer(Action<string> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Text()));
                var w = Args();
                w.Word(listener);
                Run(77, true);
                return listener;
            }
        }

        /// <summary>Hears when the room has been restored after a crash.</summary>
        public long OnRestore(Action f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f());
                var w = Args();
                w.Word(listener);
                Run(78, true);
                return listener;
            }
        }

        /// <summary>Hears what becomes of each question of a type. The code is empty if it was answered, and else refused or outcome-unknown.</summary>
        public long OnOutcome<TResult>(int of, Codec<TResult> resultCodec, Action<long, string, string, TResult> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Word(), r.Text(), r.Text(), resultCodec.ReadNew(r)));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(79, true);
                return listener;
            }
        }

        /// <summary>Asks the server a question, under a number of the caller's choosing. Call onOutcome first.</summary>
        public void Ask<TEvent>(int of, long question, TEvent @event, Codec<TEvent> eventCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Word(question);
                eventCodec.Write(w, @event);
                Run(80, true);
            }
        }

        /// <summary>Hears the questions of a type, in place of any earlier listener. Answer each with reply or refuse.</summary>
        public long OnQuestion<TEvent>(int of, Codec<TEvent> eventCodec, Action<long, TEvent, Origin> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(r.Word(), eventCodec.ReadNew(r), new Origin { Player = r.Player(), Entity = r.Entity(), Tick = r.Word(), Predicted = r.Bool() }));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(81, true);
                return listener;
            }
        }

        /// <summary>Answers a question.</summary>
        public void Reply<TResult>(long question, TResult answer, Codec<TResult> resultCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(question);
                resultCodec.Write(w, answer);
                Run(82, true);
            }
        }

        /// <summary>Refuses a question, or says that its outcome is unknown.</summary>
        public void Refuse(long question, bool unknown, string why)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(question);
                w.Bool(unknown);
                w.Text(why);
                Run(83, true);
            }
        }

        /// <summary>Has this client hear an event after some play, and returns the timer.</summary>
        public long After<TEvent>(int of, TimeSpan delay, TEvent @event, Codec<TEvent> eventCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Millis(delay);
                eventCodec.Write(w, @event);
                var r = Run(84, false);
                return r.Word();
            }
        }

        /// <summary>Stops a timer.</summary>
        public void Cancel(long timer)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(timer);
                Run(85, false);
            }
        }

        /// <summary>Hears of every tick, before its inputs are read.</summary>
        public long OnTick(Action<Step> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(new Step { Tick = r.Word(), Dt = r.Number(), Self = r.Entity(), First = r.Bool(), Missing = r.Bool() }));
                var w = Args();
                w.Word(listener);
                Run(86, true);
                return listener;
            }
        }

        /// <summary>Lends the state of each entity that this client owns, on every tick.</summary>
        public long OnSimulate<TState>(int of, Codec<TState> stateCodec, Action<TState, Step> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(stateCodec.ReadNew(r), new Step { Tick = r.Word(), Dt = r.Number(), Self = r.Entity(), First = r.Bool(), Missing = r.Bool() }));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(87, true);
                return listener;
            }
        }

        /// <summary>Lends a pawn's state whenever its Move is due. Only a game from a schema file allows it.</summary>
        public long SetMove<TState, TInput>(int of, Codec<TState> stateCodec, Codec<TInput> inputCodec, Action<TState, Step, TInput> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(stateCodec.ReadNew(r), new Step { Tick = r.Word(), Dt = r.Number(), Self = r.Entity(), First = r.Bool(), Missing = r.Bool() }, inputCodec.ReadNew(r)));
                var w = Args();
                w.Word(listener);
                w.Word(of);
                Run(88, true);
                return listener;
            }
        }

        /// <summary>Hears of every tick that is run or replayed, after its moves. Only a game from a schema file allows it.</summary>
        public long SetAfterMoves(Action<Step> f)
        {
            lock (Gate)
            {
                var listener = Listen(r => f(new Step { Tick = r.Word(), Dt = r.Number(), Self = r.Entity(), First = r.Bool(), Missing = r.Bool() }));
                var w = Args();
                w.Word(listener);
                Run(89, true);
                return listener;
            }
        }

        /// <summary>Lists the entities of a type that this client is simulating in that tick.</summary>
        public WordReader Simulated(int of)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                var r = Run(90, false);
                return r;
            }
        }

        /// <summary>Sets the state of one of those.</summary>
        public void PutSimulated<TState>(int of, NetId id, TState state, Codec<TState> stateCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                w.Entity(id);
                stateCodec.Write(w, state);
                Run(91, true);
            }
        }

        /// <summary>Thaws an entity that this client owns or predicts, and reports whether it is now one of those.</summary>
        public bool Wake(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(92, true);
                return r.Bool();
            }
        }

        /// <summary>Sends an event about one of those.</summary>
        public void EmitAbout<TEvent>(NetId id, int of, TEvent @event, Codec<TEvent> eventCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                w.Word(of);
                eventCodec.Write(w, @event);
                Run(93, true);
            }
        }

        /// <summary>Sets the state that is lent. Without this call it stays as it was.</summary>
        public void GiveBack<TState>(TState state, Codec<TState> stateCodec)
        {
            lock (Gate)
            {
                var w = Args();
                stateCodec.Write(w, state);
                Run(94, true);
            }
        }

        /// <summary>Sends an event about the entity whose state is lent.</summary>
        public void Emit<TEvent>(int of, TEvent @event, Codec<TEvent> eventCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                eventCodec.Write(w, @event);
                Run(95, true);
            }
        }

        /// <summary>Spawns a pawn from the Move that is running.</summary>
        public void Launch<TState>(int of, TState state, Codec<TState> stateCodec)
        {
            lock (Gate)
            {
                var w = Args();
                w.Word(of);
                stateCodec.Write(w, state);
                Run(96, true);
            }
        }

        /// <summary>Returns the next of the numbers, from 0 to below 1, that every peer has for an entity and this tick. 0 stands for the lent one.</summary>
        public double Random(NetId id)
        {
            lock (Gate)
            {
                var w = Args();
                w.Entity(id);
                var r = Run(97, false);
                return r.Number();
            }
        }
    }
}
