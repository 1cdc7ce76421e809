package sbst;

import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

final class Junit4 extends Runner {
    @Override
    void run(Class<?> type, final List<String> methods) {
        final Filter chosen = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                for (Description child : test.getChildren()) {
                    if (shouldRun(child)) {
                        return true;
                    }
                }
                // A parameterized test has its arguments after its name.
                String name = test.getDisplayName().split("[\\[( ]", 2)[0];
                return methods.isEmpty() || methods.contains(name) || name.equals("initializationError");
            }

            @Override
            public String describe() {
                return methods.toString();
            }
        };
        JUnitCore junit = new JUnitCore();
        junit.addListener(new RunListener() {
            private boolean skipped;

            @Override
            public void testFailure(Failure failure) {
                // What a suite() wraps cannot be filtered, so other tests may run too.
                Description test = failure.getDescription();
                if (chosen.shouldRun(test) || !test.getDisplayName().endsWith(")")) {
                    ended(failure.getTestHeader(), failure.getException());
                }
            }

            public void testAssumptionFailure(Failure failure) {
                skipped = true;
            }

            @Override
            public void testFinished(Description test) {
                if (!skipped && chosen.shouldRun(test)) {
                    passed();
                }
                skipped = false;
            }
        });
        Request all = Request.aClass(type);
        junit.run(methods.isEmpty() ? all : all.filterWith(chosen));
    }
}
