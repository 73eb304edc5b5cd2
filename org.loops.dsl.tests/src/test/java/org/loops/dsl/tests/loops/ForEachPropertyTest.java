package org.loops.dsl.tests.loops;

import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Random for-each loops visit each element of their domain once, in order, with its index. */
class ForEachPropertyTest {
  @Test
  void agreesWithTheModel() {
    Property.check(ForEachPropertyTest::sample);
  }

  private static Property.Sample sample(Dice dice) {
    RandomDomain domain = RandomDomain.random(dice);
    Type.Word indexType = dice.type();
    boolean indexed = dice.toss();
    boolean inline = domain.isStatic() && dice.below(3) == 0;
    boolean spilled = !inline && !domain.isUnrolled() && dice.below(3) == 0;
    String source =
        """
        export fn NAME(%s) -> reg u64 {
          %s  %s
          reg TYPE x;
          reg %s i;
          %s for %s in %s %s { %s %s }
          return digest;
        }
        """
            .formatted(
                RandomDomain.PARAMETERS,
                Digest.DECLARATIONS,
                domain.setUp(),
                indexType,
                inline ? "#inline" : "",
                indexed ? "i, x" : "x",
                domain.text(),
                spilled ? "[spill]" : "",
                Digest.add("x", domain.type()),
                indexed ? Digest.add("i", indexType) : "")
            .replace("TYPE", domain.type().toString());

    Digest digest = new Digest();
    for (int at = 0; at < domain.elements().size(); at++) {
      digest.add(domain.elements().get(at), domain.type());
      if (indexed) {
        digest.add(BigInteger.valueOf(at), indexType);
      }
    }
    return new Property.Sample(
        source, List.of(new Property.Trial(domain.arguments(), List.of(digest.value()))));
  }
}
