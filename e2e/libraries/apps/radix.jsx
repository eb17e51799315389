import * as Dialog from "@radix-ui/react-dialog";
import * as Menu from "@radix-ui/react-dropdown-menu";
import * as Select from "@radix-ui/react-select";
import * as Slider from "@radix-ui/react-slider";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const FRUITS = ["Apple", "Banana", ...Array.from({ length: 30 }, (_, at) => `Hybrid ${at}`), "荔枝"];
const SHEET = { background: "white", border: "1px solid", padding: 8 };

function Choice({ label, options, value, onChange }) {
  return (
    <Select.Root value={value} onValueChange={onChange}>
      <Select.Trigger aria-label={label}><Select.Value /></Select.Trigger>
      <Select.Portal>
        <Select.Content style={{ ...SHEET, maxHeight: 200 }}>
          <Select.Viewport>
            {options.map((option) => (
              <Select.Item key={option} value={option}><Select.ItemText>{option}</Select.ItemText></Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}

function Actions({ onChoose }) {
  return (
    <Menu.Root>
      <Menu.Trigger>Actions</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content style={SHEET}>
          <Menu.Item onSelect={() => onChoose("duplicate")}>Duplicate</Menu.Item>
          <Menu.Item disabled onSelect={() => onChoose("archive")}>Archive</Menu.Item>
          <Menu.Sub>
            <Menu.SubTrigger>Move to</Menu.SubTrigger>
            <Menu.Portal>
              <Menu.SubContent style={SHEET}>
                <Menu.Item onSelect={() => onChoose("drafts")}>Drafts</Menu.Item>
              </Menu.SubContent>
            </Menu.Portal>
          </Menu.Sub>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Settings() {
  const [state, setState] = useState({ fruit: "Apple", chosen: null, editing: false, nickname: "Old", size: "Small", volume: [20] });
  useEffect(() => void (window.state = () => state));
  const set = (key) => (value) => setState((before) => ({ ...before, [key]: value }));
  return (
    <div style={{ padding: 40 }}>
      <Choice label="Fruit" options={FRUITS} value={state.fruit} onChange={set("fruit")} />
      <Actions onChoose={set("chosen")} />
      <Dialog.Root open={state.editing} onOpenChange={set("editing")}>
        <Dialog.Trigger>Edit profile</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
          <Dialog.Content aria-describedby={undefined} style={{ ...SHEET, position: "fixed", top: 200, left: 200 }}>
            <Dialog.Title>Profile</Dialog.Title>
            <input aria-label="Nickname" value={state.nickname} onChange={(event) => set("nickname")(event.target.value)} />
            <Choice label="Size" options={["Small", "Large"]} value={state.size} onChange={set("size")} />
            <Dialog.Close>Done</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <Slider.Root value={state.volume} onValueChange={set("volume")} step={5} style={{ position: "relative", display: "flex", width: 300, height: 20 }}>
        <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
        <Slider.Thumb aria-label="Volume" style={{ display: "block", width: 20, height: 20, background: "black" }} />
      </Slider.Root>
      <button style={{ marginLeft: 320 }}>Loudest</button>
    </div>
  );
}

createRoot(document.getElementById("app")).render(<Settings />);
