import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

function Orders() {
  const scroller = useRef(null);
  const [opened, setOpened] = useState([]);
  const list = useVirtualizer({ count: 10_000, getScrollElement: () => scroller.current, estimateSize: () => 40, overscan: 0 });
  const rows = list.getVirtualItems();
  useEffect(() => {
    if (rows.length) window.state = () => ({ opened, first: rows[0].index });
  });
  // Keyed by position, so that scrolling gives the same elements to other orders.
  const row = ({ index, start }, position) => (
    <div key={position} style={{ position: "absolute", top: start, height: 40, width: "100%" }}>
      <span>Order {index}</span> <button onClick={() => setOpened([...opened, index])}>Open</button>
    </div>
  );
  return (
    <div ref={scroller} style={{ height: 400, overflow: "auto" }}>
      <div style={{ position: "relative", height: list.getTotalSize() }}>{rows.map(row)}</div>
    </div>
  );
}

createRoot(document.getElementById("app")).render(<Orders />);
