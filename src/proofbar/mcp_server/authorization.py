"""The SDK's OAuth endpoints, answered from the service."""

from asyncio import to_thread

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.metadata import MetadataHandler, ProtectedResourceMetadataHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    RegistrationError,
    TokenError,
)
from mcp.server.auth.routes import build_metadata, cors_middleware
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken, ProtectedResourceMetadata
from pydantic import AnyHttpUrl, AnyUrl
from starlette.routing import Route

from proofbar.service.addresses import is_exposed
from proofbar.service.agents import oauth
from proofbar.service.runtime.context import Context
from proofbar.store.tables.oauth import Kind

MOST_REGISTRATION_CHARS = 8000
_SCRIPT_SCHEMES = ("javascript", "data", "vbscript", "blob", "file")
Client = OAuthClientInformationFull


def oauth_routes(ctx: Context) -> list[Route]:
    url, provider = ctx.settings.url, _Provider(ctx)
    authenticator, registration = ClientAuthenticator(provider), ClientRegistrationOptions(enabled=True)
    issuer = AnyHttpUrl(f"{url}/oauth")
    server = MetadataHandler(
        build_metadata(issuer, None, registration, RevocationOptions(enabled=True))
    ).handle
    resource = ProtectedResourceMetadata(
        resource=AnyHttpUrl(f"{url}/mcp"), authorization_servers=[issuer], resource_name="Proofbar"
    )
    table = [
        (
            "/.well-known/oauth-protected-resource{rest:path}",
            "GET",
            ProtectedResourceMetadataHandler(resource).handle,
        ),
        ("/.well-known/oauth-authorization-server{rest:path}", "GET", server),
        # The only place a client looks that lies under the issuer, and so under a proxy's sub-path.
        ("/oauth/.well-known/openid-configuration", "GET", server),
    ]
    authorize = []
    # claude.ai has been seen to ignore the metadata, and to look for these at the root.
    for base in ("/oauth", ""):
        authorize.append(
            Route(f"{base}/authorize", AuthorizationHandler(provider).handle, methods=["GET", "POST"])
        )
        table += [
            (f"{base}/register", "POST", RegistrationHandler(provider, registration).handle),
            (f"{base}/token", "POST", TokenHandler(provider, authenticator).handle),
            (f"{base}/revoke", "POST", RevocationHandler(provider, authenticator).handle),
        ]
    return [
        *authorize,
        *(
            Route(path, cors_middleware(handle, [method, "OPTIONS"]), methods=[method, "OPTIONS"])
            for path, method, handle in table
        ),
    ]


class _AnyScope(Client):
    """A grant opens one companion's tools whatever its scope, so a client may ask for any."""

    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        return (requested_scope or "").split() or None


class _Provider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    async def get_client(self, client_id: str) -> Client | None:
        registration = await to_thread(oauth.registration_of, self._ctx, client_id)
        return _AnyScope.model_validate_json(registration) if registration else None

    async def register_client(self, client_info: Client) -> None:
        for uri in client_info.redirect_uris or ():
            if uri.scheme in _SCRIPT_SCHEMES or uri.fragment is not None or is_exposed(str(uri)):
                raise RegistrationError(
                    "invalid_redirect_uri", "Use HTTPS, a local address or an app's own scheme."
                )
        registration = client_info.model_dump_json(exclude_none=True)
        if len(registration) > MOST_REGISTRATION_CHARS:
            raise RegistrationError("invalid_client_metadata", f"Over {MOST_REGISTRATION_CHARS} characters.")
        await to_thread(oauth.register_client, self._ctx, client_info.client_id, registration)

    async def authorize(self, client: Client, params: AuthorizationParams) -> str:
        url = self._ctx.settings.url
        if params.resource and params.resource.rstrip("/").lower() not in (url.lower(), f"{url}/mcp".lower()):
            raise AuthorizeError(
                "invalid_target", f"This server's resource is {url}/mcp. See PROOF_PUBLIC_URL."
            )
        request = oauth.Request(
            client_id=client.client_id,
            client_name=" ".join((client.client_name or "").split())[:60] or "?",
            redirect_uri=str(params.redirect_uri),
            redirect_uri_was_given=params.redirect_uri_provided_explicitly,
            code_challenge=params.code_challenge,
            state=params.state,
            scopes=params.scopes or [],
            asked_at=self._ctx.now(),
        )
        return oauth.consent_url(self._ctx, request)

    async def load_authorization_code(
        self, client: Client, authorization_code: str
    ) -> AuthorizationCode | None:
        if not (token := await to_thread(oauth.find, self._ctx, "code", authorization_code)):
            return None
        request = oauth.unseal(self._ctx, token.sealed_request)
        return AuthorizationCode(
            code=authorization_code,
            scopes=request.scopes,
            expires_at=token.expires_at.timestamp(),
            client_id=token.client_id,
            code_challenge=request.code_challenge,
            redirect_uri=AnyUrl(request.redirect_uri),
            redirect_uri_provided_explicitly=request.redirect_uri_was_given,
        )

    async def load_refresh_token(self, client: Client, refresh_token: str) -> RefreshToken | None:
        if not (token := await to_thread(oauth.find, self._ctx, "refresh", refresh_token)):
            return None
        scopes = oauth.unseal(self._ctx, token.sealed_request).scopes
        return RefreshToken(token=refresh_token, client_id=token.client_id, scopes=scopes)

    async def load_access_token(self, token: str) -> AccessToken | None:
        found = await to_thread(oauth.find, self._ctx, "access", token)
        return AccessToken(token=token, client_id=found.client_id, scopes=[]) if found else None

    async def exchange_authorization_code(
        self, client: Client, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        return await self._exchange("code", authorization_code.code)

    async def exchange_refresh_token(
        self, client: Client, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        return await self._exchange("refresh", refresh_token.token)

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        kind: Kind = "access" if isinstance(token, AccessToken) else "refresh"
        if found := await to_thread(oauth.find, self._ctx, kind, token.token):
            await to_thread(oauth.revoke, self._ctx, found.agent_id, found.grant_id)

    async def _exchange(self, kind: Kind, secret: str) -> OAuthToken:
        if not (tokens := await to_thread(oauth.exchange, self._ctx, kind, secret)):
            raise TokenError("invalid_grant", "It has already been used.")
        life = int(oauth.LIFE["access"].total_seconds())
        return OAuthToken(access_token=tokens[0], refresh_token=tokens[1], expires_in=life)
