package org.loops.dsl.driver;

import com.google.common.collect.Streams;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.interpreter.Bytes;
import org.loops.dsl.interpreter.Interpreter;
import org.loops.dsl.interpreter.Memory;
import org.loops.dsl.interpreter.RuntimeValue;
import org.loops.dsl.interpreter.Trace;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.validator.report.Inputs;
import org.loops.dsl.validator.report.Ram;
import org.loops.dsl.validator.report.Reference;

/** Lends the interpreter to the search for inputs on which compiled code is wrong. */
record InterpretedSource(Program typed, BooleanSupplier isCancelled) implements Reference {
  @Override
  public Optional<List<List<OptionalInt>>> run(
      Function function, Inputs inputs, Ram memory, long steps, Listener listener) {
    List<RuntimeValue> arguments =
        Streams.zip(
                function.parameters().stream(),
                inputs.arguments().stream(),
                InterpretedSource::argument)
            .toList();
    var patience = new Interpreter.Patience(steps, Long.MAX_VALUE, isCancelled);
    try {
      List<RuntimeValue> results =
          new Interpreter(typed, new Memory(new Lent(memory)), new Random(inputs.seed()), patience)
              .tracedBy(new Words(listener))
              .call(function.name(), arguments);
      return Optional.of(
          Streams.zip(function.results().stream(), results.stream(), InterpretedSource::bytes)
              .toList());
    } catch (Refusal unsafeOrLong) {
      return Optional.empty();
    }
  }

  private static RuntimeValue argument(Variable parameter, BigInteger value) {
    return parameter.isArray()
        ? Bytes.of(Inputs.bytes(value, Inputs.bytes(parameter.type())))
        : new RuntimeValue.Numeric(value);
  }

  private static List<OptionalInt> bytes(Function.Result result, RuntimeValue value) {
    Bytes bytes =
        value instanceof RuntimeValue.Numeric word
            ? Bytes.of(Inputs.bytes(word.value(), Inputs.bytes(result.type())))
            : (Bytes) value;
    return IntStream.range(0, bytes.length()).mapToObj(bytes::get).toList();
  }

  private record Lent(Ram memory) implements Memory.Device {
    @Override
    public OptionalInt read(long address) {
      return memory.read(address);
    }

    @Override
    public void write(long address, OptionalInt value) {
      memory.write(address, value);
    }
  }

  private record Words(Listener listener) implements Trace {
    @Override
    public void computed(RuntimeValue value) {
      if (value instanceof RuntimeValue.Numeric word) {
        listener.computed(word.value());
      }
    }

    @Override
    public void assigned(Site statement, Place place, RuntimeValue value) {
      if (value.cutTo(place.type()) instanceof RuntimeValue.Numeric word) {
        listener.assigned(statement, word.value());
      }
    }
  }
}
