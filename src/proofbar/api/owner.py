"""The owner's own settings."""

from datetime import datetime

from pydantic import Field

from proofbar.api.routing import Ctx, Items, owner_router
from proofbar.service import time_zone
from proofbar.service.access import owner, sessions
from proofbar.service.forms import Form, Shape

router = owner_router("owner")


class OwnerForm(Form):
    time_zone: str = Field(max_length=64, examples=["Asia/Shanghai"])


class OwnerShown(Shape):
    time_zone: str
    public_url: str


class SignInLink(Shape):
    url: str
    expires_at: datetime


class Device(Shape):
    id: str
    name: str | None
    created_at: datetime | None
    last_used_at: datetime | None


@router.get("/owner")
def show_owner(ctx: Ctx) -> OwnerShown:
    return OwnerShown(time_zone=str(time_zone.get(ctx)), public_url=ctx.settings.url)


@router.patch("/owner")
def change_owner(ctx: Ctx, form: OwnerForm) -> OwnerShown:
    time_zone.change(ctx, form.time_zone)
    return show_owner(ctx)


@router.post("/owner/link", status_code=201)
def make_sign_in_link(ctx: Ctx) -> SignInLink:
    """Signs one browser in, once, within 30 minutes."""
    return SignInLink.model_validate(owner.make_sign_in_link(ctx))


@router.get("/owner/devices")
def list_devices(ctx: Ctx) -> Items[Device]:
    """The browsers that are signed in. The one used last comes first."""
    return Items[Device].model_validate({"items": sessions.devices(ctx)})


@router.delete("/owner/devices/{device_id}", status_code=204)
def sign_device_out(ctx: Ctx, device_id: str) -> None:
    sessions.revoke(ctx, device_id)
