import { LitElement, html } from "lit";
import { live } from "lit/directives/live.js";

class SealedButton extends LitElement {
  static shadowRootOptions = { mode: "closed" };

  render() {
    return html`<button><slot></slot></button>`;
  }
}

class TaskList extends LitElement {
  static properties = { draft: {}, priority: {}, tasks: {} };

  constructor() {
    super();
    Object.assign(this, { draft: "Old draft", priority: "low", tasks: [] });
  }

  add() {
    this.tasks = [...this.tasks, { title: this.draft, priority: this.priority, done: false }];
    this.draft = "";
  }

  firstUpdated() {
    window.state = () => ({ tasks: this.tasks });
  }

  render() {
    const row = (task) => html`<label><input type="checkbox" @change=${(event) => (task.done = event.target.checked)}>${task.title}</label>`;
    return html`
      <label for="draft">Task</label>
      <input id="draft" .value=${live(this.draft)} @input=${(event) => (this.draft = event.target.value)}>
      <select aria-label="Priority" @change=${(event) => (this.priority = event.target.value)}>
        <option value="low">Low</option>
        <option value="high">High</option>
      </select>
      <sealed-button @click=${this.add}>Add task</sealed-button>
      ${this.tasks.map(row)}
    `;
  }
}

customElements.define("sealed-button", SealedButton);
customElements.define("task-list", TaskList);
document.getElementById("app").append(new TaskList());
