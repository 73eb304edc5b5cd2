package org.loops.dsl.validator.tree;

import com.google.common.base.Equivalence;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Side;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.logic.Logic;

/**
 * What stays the same while one side runs. Jasmin has no recursion, so a variable needs only one
 * location, however often its function is inlined.
 *
 * @param copyBytes how many bytes a {@code #copy} may move at once. Any number gives one meaning
 */
record TreeScope(
    Side side,
    Program program,
    Map<String, Function> functions,
    Map<Variable, Global> globals,
    Residence residence,
    int copyBytes,
    boolean isOriginal,
    Map<Object, Variable> ghosts,
    Map<Variable, Term> tables) {
  /** A cell of a register array. */
  record Cell(Variable array, int index) {
    @Override
    public String toString() {
      return array + "[" + index + "]";
    }
  }

  private record Ghost(String name, Equivalence.Wrapper<Object> node) {
    @Override
    public String toString() {
      return name;
    }
  }

  TreeScope in(Statement statement) {
    Residence there = residence.in(statement);
    return there == residence
        ? this
        : new TreeScope(
            side, program, functions, globals, there, copyBytes, isOriginal, ghosts, tables);
  }

  Logic logic() {
    return side.logic();
  }

  int pointerBits() {
    return program.pointer().bits();
  }

  /** A location that the program has no name for, such as the bound of that loop. */
  Location ghost(String name, Object node) {
    return side.location(new Ghost(name, Equivalence.identity().wrap(node)));
  }

  /** The same, for an expression to read. */
  Variable ghostVariable(String name, Type type, Object node, Span span) {
    return ghosts.computeIfAbsent(
        new Ghost(name, Equivalence.identity().wrap(node)),
        key -> Variable.of(name, type, Storage.REG, span));
  }

  Location memory() {
    return side.location(Symbols.MEMORY);
  }

  Location location(Variable variable) {
    return side.location(variable);
  }

  /** Its own, or those of its cells. */
  List<Location> locations(Variable variable) {
    return variable.isRegisterArray()
        ? IntStream.range(0, ((Type.Array) variable.type()).length())
            .mapToObj(cell -> location(variable, cell))
            .toList()
        : List.of(location(variable));
  }

  Location location(Variable array, int cell) {
    return side.location(new Cell(array, cell));
  }
}
