use std::fs;

use tempfile::TempDir;

use super::{Plan, PlanError};

fn new_plan() -> (TempDir, Plan) {
    let folder = TempDir::new().unwrap();
    let plan = Plan::create(&folder.path().join("plan"), "one").unwrap();
    (folder, plan)
}

#[test]
fn a_folder_with_other_files_is_refused_and_left_as_it_was() {
    for name in ["notes.txt", "plan.json"] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), "{\"mine\": 1}").unwrap();
        assert!(matches!(Plan::create(folder.path(), "one"), Err(PlanError::NotOurs(_))));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "{\"mine\": 1}");
    }
}

#[test]
fn another_program_version_or_job_is_refused() {
    let (_folder, plan) = new_plan();
    let differ = |stored: &u8, wanted: &u8| {
        (stored != wanted).then(|| format!("seed is {stored}, not {wanted}"))
    };
    assert_eq!([1, 1].map(|seed| plan.settle_job(&seed, differ).unwrap()), [1, 1]);
    assert!(plan.settle_job(&2, differ).unwrap_err().to_string().contains("seed is 1, not 2"));
    assert!(matches!(Plan::create(plan.path(), "two"), Err(PlanError::OtherProgram { .. })));
    fs::write(plan.path().join("plan.json"), r#"{"plyline_plan":2,"program":"one"}"#).unwrap();
    assert!(matches!(Plan::open(plan.path(), "one"), Err(PlanError::OtherVersion { .. })));
}

#[test]
fn a_task_number_means_the_current_round_until_the_job_is_decided() {
    let (_folder, plan) = new_plan();
    let input = |number| plan.task_to_do(number).unwrap().map(|it| it.input::<String>().unwrap());
    plan.add_round(1, &(), ["a", "b\n", "c"]).unwrap();
    assert_eq!(input(2).as_deref(), Some("b\n"));
    plan.add_round(2, &(), ["d", "e"]).unwrap();
    assert_eq!([input(2), input(3)], [Some("e".to_owned()), None]);
    for number in [0, 4] {
        assert!(matches!(plan.task_to_do(number), Err(PlanError::NoSuchTask { count: 3, .. })));
    }
    plan.mark_decided().unwrap();
    assert_eq!(input(2), None);
}

#[test]
fn planners_that_run_at_once_agree_on_one_round() {
    let folder = TempDir::new().unwrap();
    let plan_round = |count: usize| {
        let plan = Plan::create(folder.path(), "one").unwrap();
        let round = plan.add_round(1, &count, 0..count).unwrap();
        (round.task_count(), round.outline::<usize>().unwrap())
    };
    let seen: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (1..=8).map(|count| scope.spawn(move || plan_round(count))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(seen, [(seen[0].0, seen[0].0); 8]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn the_first_result_stands_and_a_killed_attempt_is_kept_until_then() {
    let (_folder, plan) = new_plan();
    plan.add_round(1, &(), [()]).unwrap();
    let task = plan.task_to_do(1).unwrap().unwrap();
    let attempts = ["killed", "first", "second"].map(|text| {
        let attempt = task.begin_attempt().unwrap();
        fs::write(&attempt, text).unwrap();
        attempt
    });
    assert_eq!(task.attempts().unwrap(), attempts);
    assert!(!task.is_done());
    task.publish(&attempts[1]).unwrap();
    task.publish(&attempts[2]).unwrap();
    assert_eq!(fs::read_to_string(task.result()).unwrap(), "first");
    assert!(task.attempts().unwrap().is_empty() && plan.task_to_do(1).unwrap().is_none());
}
