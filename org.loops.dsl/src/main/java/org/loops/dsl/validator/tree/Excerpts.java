package org.loops.dsl.validator.tree;

import com.google.common.collect.Lists;
import com.google.common.graph.Traverser;
import java.util.List;
import java.util.Map;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;

/** Cuts a program down for the proof of one function, which then costs nothing for the others. */
public final class Excerpts {
  private final Program whole;
  private final Map<String, Function> functions;

  public Excerpts(Program whole) {
    this.whole = whole;
    this.functions = whole.functionsByName();
  }

  /** The function, after all that it calls. */
  public Program of(String name) {
    List<String> names =
        Lists.newArrayList(
            Traverser.<String>forGraph(each -> functions.get(each).callees())
                .depthFirstPostOrder(name));
    return whole.withFunctions(names.stream().map(functions::get).toList());
  }
}
