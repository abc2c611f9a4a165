"""Routes the Python clients that proxy and CA variables do not reach.

Python imports this at start-up because proofloop puts its folder on PYTHONPATH. Each module is patched only when the
program imports it, so a program that never uses the network pays nothing.
"""

import os
import sys
from importlib.machinery import PathFinder

_ENVIRONMENT = dict(os.environ)
_SETTINGS_FILE = _ENVIRONMENT.get("PROOFLOOP_ROUTING")
_TUNNEL_REQUEST = "CONNECT {0} HTTP/1.1\r\nHost: {0}\r\nproofloop-redirected: 1\r\n\r\n"
_LONGEST_ANSWER_BYTES = 65536
_loaded = {}


def _setting(name):
    if not _loaded:
        import json

        try:
            with open(_SETTINGS_FILE, encoding="utf-8") as file:
                _loaded.update(json.load(file))
        except FileNotFoundError:
            # A shell stays routed after its session has ended. Python must still work in it, and reach no other machine.
            _loaded.update(proxyPort=0, serviceHosts=[], decryptedHosts=[], variables=[])
    return _loaded[name]


def _as_name(host):
    text = host.decode("idna") if isinstance(host, bytes) else host or ""
    return text.lower().rstrip(".")


def _is_among(host, patterns):
    return any(host.endswith(pattern[1:]) if pattern.startswith("*.") else host == pattern for pattern in patterns)


def _is_this_machine(host):
    address = host[len("::ffff:") :] if host.startswith("::ffff:") else host
    is_loopback = address.startswith("127.") and address.replace(".", "").isdigit()
    return is_loopback or host in ("", "localhost", "0.0.0.0", "::", "::1") or host.endswith(".localhost")


def _patch_socket(socket):
    """Clients look a name up and then connect to an address, so we note which name each address stands for."""
    from _socket import socket as bare
    from itertools import count

    look_up = socket.getaddrinfo
    look_up_address = socket.gethostbyname
    names = {}
    stand_ins = {}
    numbers = count(1)

    def stand_in_for(name, port):
        # The range is reserved for tests of networks, so it is no one's real address.
        address = stand_ins.get(name) or "198.18.%d.%d" % divmod(next(numbers), 256)
        stand_ins[name] = address
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, port))]

    def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
        name = _as_name(host)
        is_for_serving = flags & (socket.AI_PASSIVE | socket.AI_NUMERICHOST)
        if _is_this_machine(name) or name in names or is_for_serving or type not in (0, socket.SOCK_STREAM):
            return look_up(host, port, family, type, proto, flags)
        if _is_among(name, _setting("serviceHosts")):
            found = stand_in_for(name, int(port) if str(port).isdigit() else 0)
        else:
            try:
                found = look_up(host, port, family, type, proto, flags)
            except socket.gaierror:
                if not isinstance(port, int) or not port:
                    raise
                # The proxy may know the name, and if not it says so when the client connects.
                found = stand_in_for(name, port)
        for *_, (address, *_) in found:
            if address not in ("127.0.0.1", "::1"):
                names[address] = name
        return found

    def gethostbyname(host):
        is_service = _is_among(_as_name(host), _setting("serviceHosts"))
        return getaddrinfo(host, 0)[0][4][0] if is_service else look_up_address(host)

    def destination_of(sock, address):
        if sock.family not in (socket.AF_INET, socket.AF_INET6) or sock.type != socket.SOCK_STREAM:
            return None
        host = names.get(address[0]) or _as_name(address[0])
        if _is_this_machine(host):
            return None
        return ("[%s]:%d" if ":" in host else "%s:%d") % (host, address[1])

    def open_tunnel(sock, destination):
        proxy = "127.0.0.1" if sock.family == socket.AF_INET else "::ffff:127.0.0.1"
        timeout = sock.gettimeout()
        # An event loop's socket does not wait, but it accepts a connection that is ready at once.
        bare.settimeout(sock, timeout or None)
        try:
            bare.connect(sock, (proxy, _setting("proxyPort")))
            bare.sendall(sock, _TUNNEL_REQUEST.format(destination).encode())
            answer = b""
            # One byte at a time, since what follows the answer belongs to the client.
            while not answer.endswith(b"\r\n\r\n"):
                byte = bare.recv(sock, 1)
                if not byte or len(answer) > _LONGEST_ANSWER_BYTES:
                    raise ConnectionResetError("proofloop's proxy gave no answer for " + destination)
                answer += byte
        finally:
            bare.settimeout(sock, timeout)
        _, status, reason = answer.decode("latin-1").split("\r\n")[0].split(" ", 2)
        if status != "200":
            from errno import ECONNREFUSED

            raise ConnectionRefusedError(ECONNREFUSED, reason)

    def connect(sock, address):
        destination = destination_of(sock, address)
        return open_tunnel(sock, destination) if destination else bare.connect(sock, address)

    def connect_ex(sock, address):
        destination = destination_of(sock, address)
        if not destination:
            return bare.connect_ex(sock, address)
        try:
            open_tunnel(sock, destination)
        except OSError as error:
            from errno import ETIMEDOUT

            return error.errno or ETIMEDOUT
        return 0

    socket.getaddrinfo = getaddrinfo
    socket.gethostbyname = gethostbyname
    socket.socket.connect = connect
    socket.socket.connect_ex = connect_ex


def _patch_ssl(ssl):
    """An SDK that ships its own roots ignores the CA variables, so ours is added as it connects to a clone."""

    def trusting(wrap, position):
        def wrapped(context, *args, **options):
            host = options.get("server_hostname", args[position] if len(args) > position else None)
            if host and _is_among(_as_name(host), _setting("decryptedHosts")):
                context.load_verify_locations(cadata=_setting("certificate"))
            return wrap(context, *args, **options)

        return wrapped

    ssl.SSLContext.wrap_socket = trusting(ssl.SSLContext.wrap_socket, 4)
    ssl.SSLContext.wrap_bio = trusting(ssl.SSLContext.wrap_bio, 3)


def _patch_subprocess(subprocess):
    """MCP clients, among others, start their servers with a bare environment, which would leave those unrouted."""
    from functools import wraps

    start = subprocess.Popen.__init__

    @wraps(start)
    def start_routed(process, *args, **options):
        if options.get("env") is not None:
            routing = {name: _ENVIRONMENT[name] for name in _setting("variables") if name in _ENVIRONMENT}
            options["env"] = {**routing, **options["env"]}
        start(process, *args, **options)

    subprocess.Popen.__init__ = start_routed


_PATCHES = {"socket": _patch_socket, "ssl": _patch_ssl, "subprocess": _patch_subprocess}


class _PatchingLoader:
    def __init__(self, loader, patch):
        self._loader = loader
        self._patch = patch

    def __getattr__(self, name):
        return getattr(self._loader, name)

    def exec_module(self, module):
        self._loader.exec_module(module)
        self._patch(module)


class _PatchingFinder:
    def find_spec(self, name, path=None, target=None):
        if name not in _PATCHES:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec:
                spec.loader = _PatchingLoader(spec.loader, _PATCHES[name])
                return spec
        return None


def _install():
    for name, patch in _PATCHES.items():
        if name in sys.modules:
            patch(sys.modules[name])
    sys.meta_path.insert(0, _PatchingFinder())


def _run_hidden_sitecustomize():
    """Python imports only the first module of this name, so we run the one that it would have found without us."""
    here = os.path.dirname(os.path.abspath(__file__))
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if os.path.abspath(entry) != here])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


if _SETTINGS_FILE:
    _install()
_run_hidden_sitecustomize()
