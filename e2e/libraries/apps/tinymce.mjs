import tinymce from "tinymce";
import "tinymce/icons/default";
import "tinymce/models/dom";
import "tinymce/themes/silver";
import "tinymce/skins/ui/oxide/skin.css";

const target = document.getElementById("app").appendChild(document.createElement("div"));
target.innerHTML = "<p>Old first</p><p>Old second</p>";

const options = { target, inline: location.search === "?inline", skin: false, content_css: false, menubar: false, toolbar: false, statusbar: false };
void tinymce.init(options).then(([editor]) => {
  editor.getBody().ariaLabel = "Letter";
  window.state = () => ({ lines: editor.getContent({ format: "text" }).split("\n").filter(Boolean) });
});
