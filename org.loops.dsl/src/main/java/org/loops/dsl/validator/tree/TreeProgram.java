package org.loops.dsl.validator.tree;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Side;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.product.Lockstep;

/**
 * One function of a tree, as a side of a proof.
 *
 * @param residence says where its variables are, given the inputs
 * @param copyBytes how many bytes the compiler moves at once for a {@code #copy}, which is a hint
 * @param isOriginal whether it is the source as it was written, which reads no undefined byte of an
 *     array. What a pass has made of it may
 */
public record TreeProgram(
    Side side,
    Program program,
    String name,
    Function<Symbols, Residence> residence,
    int copyBytes,
    boolean isOriginal)
    implements Lockstep.Program {
  /** One in which arrays are values. */
  public static TreeProgram onValues(
      Side side, Program program, String name, int copyBytes, boolean isOriginal) {
    return new TreeProgram(side, program, name, inputs -> Residence.VALUES, copyBytes, isOriginal);
  }

  @Override
  public Point enter(Path path, Symbols inputs) {
    Map<Variable, Global> globals = new HashMap<>();
    program.globals().forEach(global -> globals.put(global.variable(), global));
    TreeScope scope =
        new TreeScope(
            side,
            program,
            program.functionsByName(),
            globals,
            residence.apply(inputs),
            copyBytes,
            isOriginal,
            new HashMap<>(),
            new HashMap<>());
    var function = scope.functions().get(name);
    Control control = new Control(scope, function);
    control.calls.enter(function, path, inputs);
    Point end =
        new Point.End(
            Position.START.child(1),
            Origin.of(function.site()),
            last -> control.calls.results(function, last));
    return control.block(function.body(), Position.START.child(0), Control.Exits.NONE, end);
  }
}
