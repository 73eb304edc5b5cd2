package org.loops.dsl.interpreter;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;

/** Runs the functions of one program over one memory. */
public final class Interpreter {
  private final Map<String, Function> functions;
  private final Map<Variable, Value> globals = new HashMap<>();
  private final Memory memory;
  private final Random randomness;
  private final long stepLimit;
  private long steps;

  /**
   * Prepares to run a program that the front end has accepted.
   *
   * @param randomness the source of {@code #randombytes}
   * @param stepLimit how many statements and turns of loops may run, in all calls together
   */
  public Interpreter(Program program, Memory memory, Random randomness, long stepLimit) {
    this.functions = program.functionsByName();
    this.memory = memory;
    this.randomness = randomness;
    this.stepLimit = stepLimit;
    program.globals().forEach(global -> globals.put(global.variable(), valueOf(global)));
  }

  private static Value valueOf(Global global) {
    if (!global.variable().isArray()) {
      return new Value.Numeric(global.cells().get(0));
    }
    int width = global.cell().bytes();
    Bytes content = Bytes.unset(global.bytes());
    for (int index = 0; index < global.cells().size(); index++) {
      content.paste(index * width, Bytes.of(global.cells().get(index), width));
    }
    return content;
  }

  /**
   * Gives the results of a function, for arguments of its parameters' types.
   *
   * @throws Refusal where the program does something that has no meaning
   */
  public List<Value> call(String name, List<Value> arguments) {
    return new Activation(this, functions.get(name)).run(arguments);
  }

  Optional<Value> global(Variable variable) {
    return Optional.ofNullable(globals.get(variable));
  }

  Memory memory() {
    return memory;
  }

  Bytes randomBytes(int length) {
    byte[] bytes = new byte[length];
    randomness.nextBytes(bytes);
    return Bytes.of(bytes);
  }

  void spend(long count, Span where) {
    steps += count;
    if (steps > stepLimit) {
      String message = "the run goes past the limit of " + stepLimit + " steps";
      throw new Refusal(Diagnostic.of(Code.LIMIT_EXCEEDED, where, message));
    }
  }
}
