// jQuery UI looks for jQuery on the window as it loads.
import jQuery from "jquery";

window.jQuery = jQuery;
export default jQuery;
