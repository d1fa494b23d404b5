// The server draws the picture as SVG. Photo albums and chat apps want a PNG.

const picture = document.querySelector("#picture");
const share = document.querySelector("#share");

await picture.decode();
const canvas = document.createElement("canvas");
[canvas.width, canvas.height] = [picture.getAttribute("width"), picture.getAttribute("height")];
canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
picture.src = document.querySelector("#save").href = canvas.toDataURL();

canvas.toBlob((png) => {
  const files = [new File([png], "proofbar.png", { type: png.type })];
  share.hidden = !navigator.canShare?.({ files });
  // Closing the share sheet counts as a failure.
  share.addEventListener("click", () => navigator.share({ files }).catch(() => {}));
});
