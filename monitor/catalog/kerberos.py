"""Kerberos credentials, from a keytab or the user's ticket cache. Needs the `kerberos` extra."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from thrift.transport.TTransport import TTransportException

from monitor.config.settings import KerberosSettings
from monitor.model.errors import ReadError

try:
    import gssapi
except ImportError:
    raise ReadError("Kerberos needs the gssapi package: install warehouse-monitor[kerberos]") from None

_SPNEGO = gssapi.OID.from_int_seq("1.3.6.1.5.5.2")


class KerberosError(TTransportException):  # type: ignore[misc]
    """To a Thrift client, a failed login is a connection that failed."""


def credentials(login: KerberosSettings, mechanism: Any = gssapi.MechType.kerberos) -> Any:
    """Take these anew for each connection: that is when a keytab's ticket is renewed, or a new `kinit` is seen."""
    with translated():
        if not login.keytab:
            return gssapi.Credentials(usage="initiate", mechs=[mechanism])
        try:
            return gssapi.Credentials(
                name=gssapi.Name(login.principal, gssapi.NameType.kerberos_principal),
                usage="initiate",
                mechs=[mechanism],
                store={"client_keytab": str(login.keytab), "ccache": f"MEMORY:{login.principal}:{login.keytab}"},
            )
        except gssapi.exceptions.GSSError as error:
            if "No credentials cache found" in str(error):  # The library passed over the keytab without a word.
                raise KerberosError(message=f"Kerberos: {login.keytab} has no key for {login.principal}") from None
            raise


def ticket(login: KerberosSettings) -> tuple[str, int]:
    """Whose ticket we hold, and for how many more seconds."""
    held = credentials(login)
    with translated():
        return str(held.name), held.lifetime


def spnego_token(login: KerberosSettings, host: str) -> str:
    """For one request to the HTTP service on a host."""
    try:
        with translated():
            service = gssapi.Name(f"HTTP@{host}", gssapi.NameType.hostbased_service)
            credentials(login)  # SPNEGO's own errors name no cause.
            context = gssapi.SecurityContext(
                name=service, creds=credentials(login, _SPNEGO), mech=_SPNEGO, usage="initiate"
            )
            return b64encode(context.step()).decode()
    except KerberosError as error:
        raise ReadError(str(error)) from None


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except gssapi.exceptions.ExpiredCredentialsError:
        raise KerberosError(message="Kerberos: Ticket expired") from None
    except gssapi.exceptions.GSSError as error:
        # The minor status is Kerberos's own account. The major one is mostly "Unspecified GSS failure".
        causes = error.get_all_statuses(error.min_code, False) if error.min_code else []
        useful = [cause for cause in causes if cause != "Success"] or error.get_all_statuses(error.maj_code, True)
        raise KerberosError(message=f"Kerberos: {useful[0]}") from None
