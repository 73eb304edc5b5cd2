package org.loops.dsl.lowering.vector.legality;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;

/**
 * Follows the arrays that an iteration hands from variable to variable, as inlined calls do. No
 * byte moves: after {@code p = a[4 * i:4]}, the cell {@code p[1]} is {@code a[4 * i + 1]}.
 */
final class ArrayViews {
  /**
   * A part of {@code root}.
   *
   * @param stores how many stores into the root this view has seen. One that has missed some no
   *     longer holds what its variable should
   */
  record View(Variable root, Node offset, int bytes, int stores) {}

  /** What a variable stands for, however often that has been written. */
  record Naming(Variable root, Node offset, boolean isFresh) {}

  private final Graph graph;
  private final Map<Variable, View> views = new LinkedHashMap<>();
  private final Map<Variable, Integer> stores = new HashMap<>();
  private final Set<Variable> roots = new HashSet<>();
  private final Map<Variable, Site> lastChanges = new HashMap<>();

  ArrayViews(Graph graph) {
    this.graph = graph;
  }

  /** The view that is read. */
  View of(Variable array, Site site) {
    View view = lookUp(array);
    if (!isFresh(view)) {
      throw Refusals.access(
          site,
          "`%s` is used after its cells were written through another variable".formatted(array),
          "read and write the array through one variable");
    }
    return view;
  }

  Naming naming(Variable array) {
    View view = lookUp(array);
    return new Naming(view.root(), view.offset(), isFresh(view));
  }

  /** Reads a block of a branch or a loop, after which the variables must name what they do now. */
  void requireSameAfter(List<Variable> arrays, Runnable block, Site control) {
    List<Naming> before = arrays.stream().map(this::naming).toList();
    block.run();
    if (!arrays.stream().map(this::naming).toList().equals(before)) {
      throw Refusals.unsupported(
          control,
          "a branch or a loop that puts another array into a variable",
          "index one array, or `#copy` it");
    }
  }

  private boolean isFresh(View view) {
    return view.stores() == stores.getOrDefault(view.root(), 0);
  }

  private View lookUp(Variable array) {
    if (!views.containsKey(array)) {
      roots.add(array);
      int bytes = ((Type.Array) array.type()).bytes();
      views.put(array, new View(array, graph.constant(0, graph.addressBits), bytes, 0));
    }
    return views.get(array);
  }

  void noteStore(Variable array, Site site) {
    View view = of(array, site);
    refresh(array, view, stores.merge(view.root(), 1, Integer::sum));
    lastChanges.put(view.root(), site);
  }

  private void refresh(Variable array, View view, int seen) {
    views.put(array, new View(view.root(), view.offset(), view.bytes(), seen));
  }

  void assign(Place.Named target, Place.Named source, ExpressionNodes expressions, Site site) {
    View value = part(of(source.variable(), site), source, expressions);
    if (target instanceof Place.Var) {
      views.put(target.variable(), value);
      lastChanges.put(target.variable(), site);
      return;
    }
    View whole = lookUp(target.variable());
    View place = part(whole, target, expressions);
    if (!place.root().equals(value.root()) || !place.offset().equals(value.offset())) {
      throw Refusals.access(
          site, "a vector loop can put a slice back only where it was taken from", "use `#copy`");
    }
    refresh(target.variable(), whole, value.stores());
  }

  private View part(View whole, Place.Named place, ExpressionNodes expressions) {
    if (!(place instanceof Place.Slice slice)) {
      return whole;
    }
    Node start = graph.apply(Op.MULTIPLY, expressions.of(slice.index()), slice.scale());
    return new View(
        whole.root(), graph.apply(Op.ADD, whole.offset(), start), slice.bytes(), whole.stores());
  }

  /**
   * Checks that the next iteration finds its arrays as this one did. Gives the variables, of those
   * that are read later, that now name another array.
   */
  Map<Variable, Variable> finish(Predicate<Variable> isOwn, Predicate<Variable> isReadLater) {
    Map<Variable, Variable> renamed = new LinkedHashMap<>();
    for (Variable array : views.keySet()) {
      View view = views.get(array);
      boolean isWhole =
          view.offset().is(0)
              && view.bytes() == ((Type.Array) view.root().type()).bytes()
              && isFresh(view);
      if (roots.contains(array) && isOwn.test(array) && !(isWhole && view.root().equals(array))) {
        String message = "the next iteration finds another array in `%s`".formatted(array);
        throw new Refusal(
            Refusals.carried(lastChanges.get(array), message, "index one array with the counter"));
      }
      if (!roots.contains(array) && isReadLater.test(array)) {
        if (!isWhole || !isOwn.test(view.root())) {
          throw Refusals.access(
              lastChanges.get(array),
              "`%s` is set in this vector loop and read after it".formatted(array),
              "give the loop a pointer of its own");
        }
        renamed.put(array, view.root());
      }
    }
    return renamed;
  }
}
