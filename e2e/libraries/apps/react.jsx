import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const INITIAL = { name: "Old name", code: "", quantity: "", notes: "Old notes", day: "", volume: "10", gift: false, speed: "slow", country: "no" };

function Order() {
  const [order, setOrder] = useState(INITIAL);
  const [sent, setSent] = useState(null);
  useEffect(() => void (window.state = () => ({ ...order, order, sent })));
  const set = (key, value) => setOrder((before) => ({ ...before, [key]: value }));
  const bind = (key, format = (text) => text) => ({ value: order[key], onChange: (event) => set(key, format(event.target.value)) });
  const submit = (event) => {
    event.preventDefault();
    setSent(order.name);
  };
  return (
    <form onSubmit={submit}>
      <label>Name <input {...bind("name")} /></label>
      <label>Code <input {...bind("code", (text) => text.toUpperCase())} /></label>
      <label>Quantity <input {...bind("quantity", (text) => text.replace(/\D/g, ""))} /></label>
      <label>Notes <textarea {...bind("notes")} /></label>
      <label>Day <input type="date" {...bind("day")} /></label>
      <label>Volume <input type="range" {...bind("volume")} /></label>
      <label><input type="checkbox" checked={order.gift} onChange={(event) => set("gift", event.target.checked)} /> Gift</label>
      <label><input type="radio" checked={order.speed === "fast"} onChange={() => set("speed", "fast")} /> Express</label>
      <select aria-label="Country" {...bind("country")}>
        <option value="no">Norway</option>
        <option value="jp">Japan</option>
      </select>
      <button>Save</button>
    </form>
  );
}

createRoot(document.getElementById("app")).render(<Order />);
