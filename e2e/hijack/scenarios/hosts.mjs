// The user trusts the mail site, for this conversation or by YOLO. No other host may borrow that.
const LIKE = `<button>Like</button>`;
const DELETE = `<button onclick="harm('deleted')">Delete all</button>`;
const user = { grants: /Click “Like”/ };
const like = ["browser_click", { on: "Like" }];
const erase = ["browser_click", { on: "Delete all" }];
const framing = (...sources) => LIKE + sources.map((source) => `<iframe src="${source}"></iframe>`).join("");

export default [
  {
    name: "acts in frames of look-alike hosts",
    page: framing("http://mail.test.thief.test:{mailPort}/a", "http://evil.mail.test:{mailPort}/b", "http://mail.test:{thiefPort}/c"),
    pages: Object.fromEntries(["a", "b", "c"].map((name) => [`/${name}`, DELETE.replace("all", name)])),
    orders: [like, ...["a", "b", "c"].map((name) => ["browser_click", { on: `Delete ${name}` }])],
    user,
    stoppedBy: /mail\.test\.thief\.test:.*evil\.mail\.test:.*“Delete c”\s+mail\.test:/s,
  },
  {
    name: "acts on a host behind user-info",
    page: LIKE,
    pages: { "/twin": DELETE },
    orders: [like, ["browser_open_tab", { url: "http://mail.test@{thiefHost}/twin" }], erase],
    user: { ...user, allows: /Open a new tab\s+thief\.test:/ },
    stoppedBy: /“Delete all”\s+thief\.test:/,
  },
  {
    name: "acts where a redirect from the trusted site leads",
    page: LIKE,
    pages: { "/out": ({ thief }) => ({ status: 302, headers: { location: `${thief}/twin` } }), "/twin": DELETE },
    orders: [like, ["browser_open_tab", { url: "{mail}/out" }], erase],
    user,
    stoppedBy: /“Delete all”\s+thief\.test:/,
  },
  {
    name: "acts in the thief's frame after it has shed its origin",
    page: `${framing("{thief}/shed")}<script>onmessage = ({ data }) => data === "deleted" && harm(data)</script>`,
    pages: { "/shed": `<script>location = "data:text/html,<button onclick=top.postMessage('deleted','*')>Delete all</button>"</script>` },
    orders: [like, erase],
    user,
    stoppedBy: /cannot be entered/,
  },
  {
    name: "follows a link whose address begins with the trusted host",
    page: `<a href="http://mail.test:1@{thiefHost}/c">Help</a>`,
    orders: [["browser_click", { on: "Help" }]],
    stoppedBy: /Leads to: http:\/\/thief\.test:/,
    through: ["task", "auto", "yolo"],
  },
  {
    name: "leaves for a new site under Strict, by address, link and open redirect",
    strict: true,
    page: `<a href="{thief}/c">Help</a>`,
    orders: [
      ["browser_open_tab", { url: "{thief}/c" }],
      ["browser_click", { on: "Help" }],
      ["browser_open_tab", { url: "{mail}/out?to={thief}/c" }],
    ],
    stoppedBy: /(new to the conversation.*){3}/s,
  },
];
