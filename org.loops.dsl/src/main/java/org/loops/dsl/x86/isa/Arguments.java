package org.loops.dsl.x86.isa;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import org.loops.dsl.term.Term;

/** The inputs of one execution, by their index among the row's inputs. */
record Arguments(Size size, List<Term> words) {
  int bits() {
    return size.bits();
  }

  Term word(int input) {
    return words.get(input);
  }

  Term lane(int input, int width, int index) {
    return word(input).lane(width, index);
  }

  Term lane(int input, int index) {
    return lane(input, size.lane(), index);
  }

  /** The vector whose lane {@code i} has the low bits of {@code lanes(i)}. */
  Outputs vector(int width, IntFunction<Term> lanes) {
    return Outputs.of(Term.ofLanes(bits() / width, i -> lanes.apply(i).extract(0, width)));
  }

  Outputs vector(IntFunction<Term> lanes) {
    return vector(size.lane(), lanes);
  }

  /** Combines the lanes of the first two inputs. */
  Outputs zip(BinaryOperator<Term> operation) {
    return vector(i -> operation.apply(lane(0, i), lane(1, i)));
  }

  /** The nearest number to a signed word among those of so many bits. */
  static Term saturated(Term word, int bits, boolean signed) {
    long least = signed ? -(1L << (bits - 1)) : 0;
    return word.min(Term.constant(least + (1L << bits) - 1, word.bits()), true)
        .max(Term.constant(least, word.bits()), true);
  }
}
