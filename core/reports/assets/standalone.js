// The tree in a file, where no server can work out a partly unfolded view.
function showStandalone({ folded, whole }) {
  const element = document.getElementById("branchwise-tree");
  const onSelect = (look) => {
    if (look.state === "fold" || look.folded) {
      tree.show(whole);
      tree.bringIntoView(look.id);
    } else if (look.state !== "root") {
      tree.select(look.id);
      element.dispatchEvent(new CustomEvent("branch", { detail: look.id, bubbles: true }));
    }
  };
  const tree = (element.tree = new TreeGraph(element, { wheelZooms: false, onSelect }));
  tree.show(folded);
}
