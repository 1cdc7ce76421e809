package sbst;

import java.lang.reflect.Constructor;
import java.util.Enumeration;
import java.util.List;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestFailure;
import junit.framework.TestResult;
import junit.framework.TestSuite;

final class Junit3 extends Runner {
    @Override
    void run(Class<?> type, List<String> methods) throws Throwable {
        Test suite = hasSuite ? (Test) type.getMethod("suite").invoke(null) : null;
        if (methods.isEmpty()) {
            TestResult result = new TestResult();
            (suite == null ? new TestSuite(type) : suite).run(result);
            report(result);
        }
        for (String method : methods) {
            TestResult result = only(type, method);
            if (suite != null) {
                suite.run(result);
            }
            if (result.runCount() == 0 && result.wasSuccessful()) {
                create(type, method).run(result);
            }
            report(result);
        }
    }

    /** Skips all other cases of a suite, but not what is wrapped around them. */
    private static TestResult only(final Class<?> type, final String method) {
        return new TestResult() {
            @Override
            protected void run(TestCase test) {
                if (test.getClass() == type && method.equals(test.getName())) {
                    super.run(test);
                }
            }
        };
    }

    private static void report(TestResult result) {
        report(result.errors());
        report(result.failures());
        if (result.runCount() > 0) {
            passed();
        }
    }

    private static void report(Enumeration<?> problems) {
        while (problems.hasMoreElements()) {
            TestFailure problem = (TestFailure) problems.nextElement();
            ended(problem.failedTest().toString(), problem.thrownException());
        }
    }

    /** Unlike in a suite, a constructor's error stays itself. */
    private static TestCase create(Class<?> type, String method) throws Exception {
        Constructor<?> constructor;
        try {
            constructor = type.getConstructor(String.class);
        } catch (NoSuchMethodException e) {
            constructor = type.getDeclaredConstructor();
        }
        constructor.setAccessible(true);
        if (constructor.getParameterTypes().length == 1) {
            return (TestCase) constructor.newInstance(method);
        }
        TestCase test = (TestCase) constructor.newInstance();
        test.setName(method);
        return test;
    }
}
